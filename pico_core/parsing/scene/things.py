"""Turns mentions into things: each with its words sorted, its count and its sense."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from ...concepts import Kind
from ..categories import BEINGS, Category, Sense
from ..lexicon import Form, look_up, singular
from ..nouns import COUNT_TAG, is_animate, is_medium, is_thing, sense_of
from ..reading import Mention
from ..vocabulary.attributes import ATTRIBUTES, CLASSIFYING, COLOURS, MATERIALS, TANGIBLE
from ..vocabulary.nouns import ART_SUPPLIES, CONTAINERS, LOOKS, MANNER, PORTIONS, STYLE
from ..words import Word
from .counts import count_of_group, stated_count
from .leads import Lead
from .modifiers import Use, use_after, use_before


class Standing(Enum):
    THING = auto()
    BACKDROP = auto()  # a place, a material or a body part of which nothing is said
    DOUBTFUL = auto()  # nothing shows that it can be seen
    UNSEEN = auto()  # a word of style, or of a comparison


@dataclass(slots=True, eq=False)
class Thing:
    mention: Mention
    lead: Lead
    sentence: int
    head: Word
    wording: list[Word]  # in the order of its phrase, with any "and" or "of"
    attributes: list[Word]
    sense: Sense | None
    count: int | None
    picture: Word | None = None  # the "portrait" of "fox portrait", or any other noun that cannot be seen
    is_placed: bool = False  # its sentence, or the next, states a position
    verb: str = ""  # the stem of a verb whose object it is
    agent: "Thing | None" = None  # and that verb's subject
    standing: Standing = Standing.THING
    kind: Kind = Kind.SUBJECT
    owner: "Thing | None" = None  # of a part. A subject with an owner is another name for that owner.
    is_character: bool = False  # one of several, who owns tags
    called: str = ""  # for the segmenter, where it would not know the noun

    @property
    def category(self) -> Category | None:
        return self.sense.category if self.sense else None

    @property
    def is_being(self) -> bool:
        return self.category in BEINGS

    @property
    def is_plural(self) -> bool:
        if self.count is not None and COUNT_TAG.fullmatch(self.head.text):
            return self.count > 1  # People type "2girl" and "1girls".
        return not self.head.naming and look_up(self.head.text).is_plural

    @property
    def is_seen(self) -> bool:
        return self.standing in (Standing.THING, Standing.BACKDROP)

    @property
    def is_wanted(self) -> bool:
        return self.standing is Standing.THING and not self.mention.negated

    @property
    def is_tag(self) -> bool:
        return self.lead.opens_tag and not self.mention.determiner

    @property
    def is_introduced(self) -> bool:
        """As "a hat" and "two hats" are, and "the hat" and "hats" are not."""
        if self.category is Category.BODY and (self.mention.owner or self.count == 1):  # "one eye closed"
            return False
        return not {"a", "an", "another"}.isdisjoint(self.lead.opening) or self.count is not None

    @property
    def has_look(self) -> bool:
        return any(word.text in TANGIBLE for word in self.attributes)

    @property
    def itself(self) -> "Thing":
        return self.owner if self.owner and self.kind is Kind.SUBJECT else self


def find_things(mentions: list[Mention], leads: dict[Mention, tuple[int, Lead]]) -> dict[Mention, Thing]:
    """Both mentions of "a bar of soap" lead to the same thing."""
    things: dict[Mention, Thing] = {}
    for mention in reversed(mentions):  # a complement comes before the phrase that holds it
        named = _without_own_name(mention)
        shown = _subject_of_picture(named)
        thing = _described(shown, *leads[mention])
        thing.picture = named.head if shown is not named else None
        contents = things.get(mention.complement) if mention.complement else None
        things[mention] = _absorb(contents, thing) if contents and _only_measures(thing, contents) else thing
    return {mention: things[mention] for mention in mentions}


def _subject_of_picture(mention: Mention) -> Mention:
    """A "headphone product shot" shows a headphone, but a "pencil sketch" shows no pencil."""
    if mention.complement or not (is_medium(mention.head.text) or _is_abstract(mention)):
        return mention
    before = list(mention.modifiers)
    while before and not _could_be_pictured(before[-1].text):
        before.pop()
    if len(before) > 1 and before[-1].text in ("face", "head") and is_animate(before[-2].text):
        before.pop()
    return replace(mention, head=before[-1], modifiers=before[:-1]) if before else mention


def _is_abstract(mention: Mention) -> bool:
    """But for "style" and "light", which say whose they are: "ninja style", "candle light"."""
    return sense_of(mention) is None and singular(mention.head.text) not in MANNER


def _could_be_pictured(word: str) -> bool:
    only_describes = word in ATTRIBUTES or word in CLASSIFYING or word in ART_SUPPLIES or is_medium(word)
    return is_thing(word) and not only_describes


def _without_own_name(mention: Mention) -> Mention:
    """There is a goddess in "the goddess Aphrodite", and in "the goddess smiles" read as one phrase."""
    head, before = mention.head, mention.modifiers
    if (
        not (mention.determiner and before and is_animate(before[-1].text))
        or head.naming
        or sense_of(mention)
    ):
        return mention
    entry = look_up(head.text)
    is_spare = entry.form is Form.S or not (entry.is_common or head.text in STYLE)
    return replace(mention, head=before[-1], modifiers=before[:-1]) if is_spare else mention


def _described(mention: Mention, sentence: int, lead: Lead) -> Thing:
    uses = {word: use_after(word.text) for word in mention.predicates if word.text != "and"}
    texts = ["", *(word.text for word in mention.modifiers), mention.head.text]
    for index, word in enumerate(mention.modifiers):
        if word.text != "and":
            uses[word] = use_before(*texts[index : index + 3])
    attributes = [word for word, use in uses.items() if use is Use.ATTRIBUTE]
    wording = [*_kept(mention.predicates, uses), *_kept(mention.modifiers, uses), mention.head]
    count = None if mention.owner else stated_count(mention, lead)
    thing = Thing(mention, lead, sentence, mention.head, wording, attributes, sense_of(mention), count)
    if (before := look_up(lead.word)).form is Form.ING:  # The tag "holding sword" may have no subject.
        thing.verb = before.stem
    return thing


def _kept(words: list[Word], uses: dict[Word, Use]) -> list[Word]:
    """Without the ignored words, and with an "and" only where it still joins two."""
    is_used = [False, *(uses.get(word, Use.NONE) is not Use.NONE for word in words), False]
    return [
        word
        for index, word in enumerate(words)
        if is_used[index + 1] or (word.text == "and" and is_used[index] and is_used[index + 2])
    ]


def _only_measures(thing: Thing, contents: Thing) -> bool:
    noun = singular(thing.head.text)
    if noun in CONTAINERS or noun in ("bed", "ball", "field", "head", "body"):
        has_own_look = any(word.text in COLOURS or word.text in MATERIALS for word in thing.attributes)
        return not has_own_look and (contents.sense is not None or noun not in CONTAINERS)
    return noun in PORTIONS or noun in LOOKS


def _absorb(contents: Thing, measure: Thing) -> Thing:
    contents.attributes[:0] = measure.attributes
    if singular(measure.head.text) in LOOKS:
        contents.wording[:0] = measure.attributes
        return contents
    contents.wording[:0] = [*measure.wording, Word("of", measure.head.span)]
    contents.lead = measure.lead._replace(following=contents.lead.following)
    contents.count = contents.count or count_of_group(
        measure.head.text,
        measure.count,
        contents.head.text,
        contents.category in (Category.WORN, Category.BODY),
    )
    return contents
