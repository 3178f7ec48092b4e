"""Links the phrases of a sentence: who does what, what is said of whom, and what is denied."""

from dataclasses import dataclass, field
from enum import Enum, auto

from ..lexicon import Form
from ..nouns import is_animate
from ..reading import Action, Mention, Reading
from ..vocabulary.attributes import COLOURS, MATERIALS, TEXTURES
from ..vocabulary.grammar import SUBJECT_PRONOUNS
from ..vocabulary.verbs import LINKING, MAKING, PHRASAL, POSSESSING
from ..words import Word
from .phrases import Description, Item
from .tokens import Tag, Token

LONGEST_LIST = 12  # of nouns that share a role, which keeps the number of actions linear
ATTACHING = ("in", "with", "on", "of", "at")  # "a girl in a coat holding" is still about the girl


class Role(Enum):
    SUBJECT = auto()
    OBJECT = auto()
    AGENT = auto()  # after the "by" of a passive
    MATERIAL = auto()  # after "made of"
    OTHER = auto()


@dataclass
class Group:
    """Noun phrases joined by "and"."""

    role: Role
    negated: bool = False
    members: list[Mention] = field(default_factory=list)


@dataclass
class Predicate:
    verb: Token
    subjects: list[Mention]
    negated: bool


def read_clauses(items: list[Item]) -> Reading:
    reader = ClauseReader(items)
    for index in range(1, len(items) - 1):
        reader.take(index)
    return reader.reading


class ClauseReader:
    def __init__(self, items: list[Item]) -> None:
        self.items = items
        self.index = 0
        self.reading = Reading()
        self.group = Group(Role.OTHER)  # the latest
        self.subjects: list[Mention] = []  # of the clause under way
        self.main_subjects: list[Mention] = []  # of the clause that a relative clause interrupts
        self.topic: list[Mention] = []  # what a participle would be about
        self.predicate: Predicate | None = None  # the latest
        self.clause_has_verb = False
        self.negating = False

    def take(self, index: int) -> None:
        self.index = index
        item = self.items[index]
        if isinstance(item, Mention):
            self._take_mention(item)
        elif isinstance(item, Description):
            self._take_description(item.words)
        elif item.tag in (Tag.VERB, Tag.BE):
            self._take_verb(item)
        elif item.tag is Tag.NEGATION:
            self.negating = True
        elif item.tag in (Tag.COMMA, Tag.SUBORDINATOR) or item.text == "but":
            self.negating = False
        elif item.tag is Tag.PRONOUN and self._tag(1) in (Tag.VERB, Tag.BE, Tag.AUXILIARY):
            self._take_subject_pronoun(item)

    def _item(self, offset: int) -> Item:
        return self.items[min(max(self.index + offset, 0), len(self.items) - 1)]

    def _tag(self, offset: int) -> Tag:
        item = self._item(offset)
        if isinstance(item, Token):
            return item.tag
        return Tag.NOUN if isinstance(item, Mention) else Tag.ADJECTIVE

    def _text(self, offset: int) -> str:
        item = self._item(offset)
        return item.text if isinstance(item, Token) else ""

    def _take_subject_pronoun(self, pronoun: Token) -> None:
        if self._tag(-1) is not Tag.PREPOSITION:
            self.subjects = self.main_subjects if pronoun.text in SUBJECT_PRONOUNS else []
            self.clause_has_verb = False

    def _take_mention(self, mention: Mention) -> None:
        previous = self._item(-2)
        if self._text(-1) == "of" and isinstance(previous, Mention):
            previous.complement = mention
            self.group = Group(Role.OTHER, previous.negated or self.negating)
        elif not self._continues_group(mention):
            self._start_group(mention)
        self.group.members.append(mention)
        mention.negated, self.negating = self.group.negated, False
        if is_animate(mention.head.text):
            self.topic = self.group.members
        self._play_role(mention)

    def _continues_group(self, mention: Mention) -> bool:
        joint = 2 if (self._tag(-2), self._tag(-1)) == (Tag.COMMA, Tag.CONJUNCTION) else 1
        if self._tag(-joint - 1) is not Tag.NOUN or len(self.group.members) >= LONGEST_LIST:
            return False
        if not (self._tag(-1) is Tag.CONJUNCTION or (self._tag(-1) is Tag.COMMA and self._is_inside_list())):
            return False
        if self.group.role is Role.SUBJECT:
            return not self.group.negated or self._text(-1) != "and"
        if self.group.negated and self._text(-1) in ("and", "but"):
            return not (mention.determiner or mention.modifiers)
        if self.group.role is Role.MATERIAL:
            return not mention.determiner
        if self._is_finite(1):
            return not self.clause_has_verb
        return not (self._tag(1) is Tag.VERB and is_animate(mention.head.text))

    def _is_inside_list(self) -> bool:
        """Commas join "a hat, a scarf and boots", which an "and" closes, but not a row of tags."""
        for offset in range(1, 2 * LONGEST_LIST, 2):
            if Tag.CONJUNCTION in (self._tag(offset), self._tag(offset + 1)):
                return self._tag(offset) in (Tag.CONJUNCTION, Tag.COMMA)
            if (self._tag(offset), self._tag(offset + 1)) != (Tag.COMMA, Tag.NOUN):
                break
        return False

    def _is_finite(self, offset: int) -> bool:
        item = self._item(offset)
        if not isinstance(item, Token):
            return False
        return item.tag is Tag.BE or (item.tag is Tag.VERB and item.entry.form in (Form.S, Form.BASE))

    def _start_group(self, mention: Mention) -> None:
        self.group = Group(self._role(mention), self.negating)
        if self.group.role is Role.OBJECT and self.predicate and self.predicate.negated:
            self.group.negated = self.predicate.verb.entry.stem in POSSESSING
        if self.group.role is Role.SUBJECT:
            self.subjects = self.topic = self.group.members
            self.clause_has_verb = False
            if self._text(-1) != "whose" and not self._is_bare_tag(mention):
                self.main_subjects = self.subjects
        elif not self.topic or self._moves_topic():
            self.topic = self.group.members

    def _moves_topic(self) -> bool:
        is_elsewhere = self._tag(-1) is Tag.PREPOSITION and self._text(-1) not in ATTACHING
        return is_elsewhere and not any(is_animate(member.head.text) for member in self.topic)

    def _is_bare_tag(self, mention: Mention) -> bool:
        """In "1girl, red dress, holding a cup" the dress does not take over from the girl."""
        is_tag = self._tag(-1) is Tag.COMMA and self._tag(1) is not Tag.VERB
        return is_tag and bool(self.main_subjects) and not is_animate(mention.head.text)

    def _role(self, mention: Mention) -> Role:
        back = 2 if self._tag(-1) is Tag.NEGATION else 1
        if self._tag(-back) is Tag.VERB:
            return Role.OBJECT if self.subjects or self.topic else Role.SUBJECT
        if self._tag(-1) is not Tag.PREPOSITION:
            return Role.OTHER if self._tag(-1) is Tag.NEGATION and self.subjects else Role.SUBJECT
        verb = self._item(-3 if self._text(-2) == "out" else -2)
        if not isinstance(verb, Token) or verb.tag is not Tag.VERB:
            return Role.OTHER
        if self._text(-1) == "by" and verb.entry.form is Form.ED:
            return Role.AGENT
        if self._text(-1) in ("of", "from") and verb.entry.stem in MAKING and not mention.determiner:
            return Role.MATERIAL
        return Role.OBJECT if self._text(-1) in ("up", "out") and verb.entry.stem in PHRASAL else Role.OTHER

    def _play_role(self, mention: Mention) -> None:
        role, predicate = self.group.role, self.predicate
        if role is Role.MATERIAL and predicate:
            _describe(predicate, [*mention.modifiers, mention.head])
            return
        self.reading.mentions += [*_owners(mention), mention]
        if predicate and not predicate.negated and role in (Role.OBJECT, Role.AGENT):
            for subject in predicate.subjects:
                agent, patient = (subject, mention) if role is Role.OBJECT else (mention, subject)
                self.reading.actions.append(Action(agent, predicate.verb.word, patient))

    def _take_verb(self, verb: Token) -> None:
        self.predicate = Predicate(verb, self._subjects_of(verb)[:], self.negating)
        self.negating = False
        self.clause_has_verb = True

    def _subjects_of(self, verb: Token) -> list[Mention]:
        back = 1
        while self._tag(-back) in (Tag.NEGATION, Tag.AUXILIARY):
            back += 1
        before = self._tag(-back)
        if before is Tag.RELATIVE:
            return self.topic if self._text(-back) == "who" else self.group.members[-1:]
        if self.predicate and before in (
            Tag.BE,
            Tag.VERB,
            Tag.CONJUNCTION,
            Tag.SUBORDINATOR,
            Tag.PREPOSITION,
        ):
            return self.predicate.subjects
        if before is Tag.COMMA:
            return self.main_subjects
        if before is Tag.PRONOUN or self._is_finite(0):
            return self.subjects
        if verb.entry.form is Form.ED:
            is_attached = self._tag(1) in (Tag.PREPOSITION, Tag.ADJECTIVE)  # "a hat made of", "painted red"
            return self.group.members[-1:] if is_attached else self.subjects
        return [member for member in self.topic if is_animate(member.head.text)] or self.topic

    def _take_description(self, words: list[Word]) -> None:
        negated, self.negating = self.negating, False
        before = self._item(-1)
        if negated or not isinstance(before, Token):
            return
        if self.predicate and (before.tag is Tag.BE or before.entry.stem in LINKING):
            _describe(self.predicate, words)
        elif (
            before.tag is Tag.COMMA
            and isinstance(thing := self._item(-2), Mention)
            and _is_afterthought(words)
        ):
            thing.predicates += words


def _describe(predicate: Predicate, words: list[Word]) -> None:
    if not predicate.negated:
        for subject in predicate.subjects:
            subject.predicates += words


def _is_afterthought(words: list[Word]) -> bool:
    """ "A car, red and shiny" describes the car. "A car, black and white" or "dark" asks for a style."""
    texts = [word.text for word in words]
    return texts != ["black", "and", "white"] and any(
        text in COLOURS or text in MATERIALS or text in TEXTURES for text in texts
    )


def _owners(mention: Mention) -> list[Mention]:
    owners = []
    while mention.owner:
        mention.owner.negated = mention.negated
        mention = mention.owner
        owners.append(mention)
    return owners[::-1]
