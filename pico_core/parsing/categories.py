"""What a noun or a name stands for, from the tables that `python tools/dev.py lexicon` makes."""

from enum import Enum
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

NOUNS = Path(__file__).with_name("tables") / "nouns.tsv"
NAMES = NOUNS.with_name("names.tsv")
DOUBT = "?"


class Category(Enum):
    PERSON = "person"
    ANIMAL = "animal"
    OBJECT = "object"
    COMPONENT = "component"  # a wheel, a roof, a petal
    WORN = "worn"  # clothes, and what only some have: a beard, wings
    BODY = "body"
    SUPPORT = "support"  # a table, a rug
    SCENERY = "scenery"  # a wall, a lake, a cloud
    PLACE = "place"  # a kitchen, a forest
    MATERIAL = "material"


BEINGS = (Category.PERSON, Category.ANIMAL)


class Sense(NamedTuple):
    category: Category
    is_usual: bool  # False for "spot" and "set", which more often mean something that cannot be seen

    def __str__(self) -> str:
        return self.category.value + DOUBT * (not self.is_usual)

    @classmethod
    def read(cls, text: str) -> Self:
        return cls(Category(text.removesuffix(DOUBT)), not text.endswith(DOUBT))


class Name(Enum):
    CHARACTER = "character"
    SERIES = "series"
    ORIGIN = "origin"  # a series with a plain English name, known only in `misty \(pokemon\)`
    CREDIT = "credit"  # an artist, or a tag about the file
    GIVEN = "given"


@cache
def visible_nouns() -> dict[str, Sense]:
    """Nouns of one or two words, most of them in the singular."""
    rows = _rows(NOUNS)
    senses = {text: Sense.read(text) for text in set(rows.values())}
    return {noun: senses[text] for noun, text in rows.items()}


@cache
def known_names() -> dict[str, Name]:
    kinds = {kind.value: kind for kind in Name}
    return {name: kinds[text] for name, text in _rows(NAMES).items()}


def _rows(file: Path) -> dict[str, str]:
    return dict(line.split("\t") for line in file.read_text("utf-8").splitlines())
