"""Noun phrases joined by "and", and the role that they share."""

from dataclasses import dataclass, field
from enum import Enum, auto

from ..lexicon import Form
from ..nouns import is_animate
from ..reading import Mention
from ..vocabulary.verbs import COATING, MAKING, PHRASAL, PLACING
from .cursor import Cursor
from .tokens import Tag

LONGEST_GROUP = 12  # keeps the number of actions linear in the number of words


class Role(Enum):
    SUBJECT = auto()
    OBJECT = auto()
    AGENT = auto()  # after the "by" of a passive
    MATERIAL = auto()  # after "made of"
    OTHER = auto()


@dataclass
class Group:
    role: Role
    negated: bool = False
    members: list[Mention] = field(default_factory=list)
    is_closed: bool = False  # by an "and", so that a comma cannot extend it

    def admits(self, mention: Mention, at: Cursor) -> bool:
        if not self._is_joined(at):
            return False
        if self.negated and at.text(-1) in ("and", "but"):  # "no birds and a red boat"
            return not (mention.determiner or mention.modifiers)
        if self.role is Role.MATERIAL:
            return not mention.determiner
        has_own_verb = at.tag(1) is Tag.VERB and is_animate(mention.head.text)
        return self.role is Role.SUBJECT or not has_own_verb

    def _is_joined(self, at: Cursor) -> bool:
        joint = 2 if (at.tag(-2), at.tag(-1)) == (Tag.COMMA, Tag.CONJUNCTION) else 1
        if at.tag(-joint - 1) is not Tag.NOUN or len(self.members) >= LONGEST_GROUP:
            return False
        if at.tag(-1) is Tag.COMMA:
            return not self.is_closed and _is_inside_list(at)
        return at.tag(-1) is Tag.CONJUNCTION


def role_after_preposition(mention: Mention, at: Cursor) -> Role:
    preposition, verb = at.text(-1), at.verb(-3 if at.text(-2) == "out" else -2)
    if verb is None:
        return Role.OTHER
    if verb.entry.form is Form.ED and _names_agent(preposition, verb.entry.stem):
        return Role.AGENT
    if preposition in ("of", "from") and verb.entry.stem in MAKING and not mention.determiner:
        return Role.MATERIAL
    if preposition == "onto" and verb.entry.stem in ("hold", "grab"):
        return Role.OBJECT
    return Role.OBJECT if preposition in ("up", "out") and verb.entry.stem in PHRASAL else Role.OTHER


def _names_agent(preposition: str, stem: str) -> bool:
    return stem not in PLACING if preposition == "by" else preposition in ("in", "with") and stem in COATING


def _is_inside_list(at: Cursor) -> bool:
    """Commas join "a hat, a scarf and boots", which an "and" closes, but not a row of tags."""
    for offset in range(1, 2 * LONGEST_GROUP, 2):
        following = at.tag(offset), at.tag(offset + 1)
        if following != (Tag.COMMA, Tag.NOUN):
            return following[0] is Tag.CONJUNCTION or following == (Tag.COMMA, Tag.CONJUNCTION)
    return False
