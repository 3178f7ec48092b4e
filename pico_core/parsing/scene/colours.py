"""The colours that a concept is said to have."""

from collections.abc import Collection, Sequence

from ..categories import Category
from ..lexicon import singular
from ..nouns import sense_of_noun
from ..vocabulary import words
from ..vocabulary.attributes import COLOURS, COMPOUNDING, NAMED_BY_COLOUR

BASIC = words("black blue brown gray green grey orange pink purple red white yellow")
NO_ONE_COLOUR = words("colorful colourful multi-colored multicolored multicoloured rainbow")
ABOUT_A_PART = COMPOUNDING - {"colored", "coloured", "toned"}


def stated_colours(modifiers: Sequence[str], attributes: Collection[str], noun: str) -> tuple[str, ...]:
    """Of two colours in a row the first is a shade: "navy blue". A "red-haired" cat is not red.

    A person has none: "a black man" and "a blonde woman" do not say what colour to paint them.
    """
    sense = sense_of_noun(noun)
    if sense and sense.category is Category.PERSON:
        return ()
    pairs = zip(modifiers, [*modifiers[1:], singular(noun)], strict=False)
    modifiers = ["" if (word, after) in NAMED_BY_COLOUR else word for word, after in pairs]
    parts = [
        part if word in attributes else ""
        for word in modifiers
        for part in ([word] if word in COLOURS else word.split("-"))
    ]
    is_list = "and" in modifiers  # The commas of "red, white and blue" are gone by now.
    colours = (
        word
        for word, after in zip(parts, [*parts[1:], ""], strict=False)
        if word in COLOURS and word not in NO_ONE_COLOUR and after not in ABOUT_A_PART
        if after not in COLOURS or (is_list and word in BASIC)
    )
    return tuple(dict.fromkeys(colours))
