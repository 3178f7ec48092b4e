"""The default engine: a lexicon and rules, with nothing to download."""

from collections.abc import Sequence

from ..reading import Reading
from ..words import Word
from .clauses import read_clauses
from .phrases import group_phrases
from .tagger import tag_words


def read_sentence(words: Sequence[Word]) -> Reading:
    return read_clauses(group_phrases(tag_words(words)))
