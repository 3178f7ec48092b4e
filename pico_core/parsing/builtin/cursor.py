"""A place in a sentence, from which the rules look back and ahead."""

from dataclasses import dataclass

from ..lexicon import Form
from ..reading import Mention
from .phrases import Item
from .tokens import Tag, Token


@dataclass(slots=True)
class Cursor:
    """Offsets count items, so a whole noun phrase is one step. Past either end lies the edge."""

    items: list[Item]
    index: int = 0

    def item(self, offset: int) -> Item:
        return self.items[min(max(self.index + offset, 0), len(self.items) - 1)]

    def tag(self, offset: int) -> Tag:
        item = self.item(offset)
        if isinstance(item, Token):
            return item.tag
        return Tag.NOUN if isinstance(item, Mention) else Tag.ADJECTIVE

    def text(self, offset: int) -> str:
        item = self.item(offset)
        return item.text if isinstance(item, Token) else ""

    def verb(self, offset: int) -> Token | None:
        item = self.item(offset)
        return item if isinstance(item, Token) and item.tag is Tag.VERB else None

    def is_finite_verb(self, offset: int) -> bool:
        verb = self.verb(offset)
        return verb.entry.form in (Form.S, Form.BASE) if verb else self.tag(offset) is Tag.BE
