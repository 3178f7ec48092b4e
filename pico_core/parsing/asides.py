"""Removes the words that are not about the scene, before an engine can take them for things."""

from collections.abc import Iterator
from itertools import groupby

import regex

from .lexicon import is_name, look_up
from .vocabulary.grammar import DETERMINERS, FOREIGN, NUMERALS
from .vocabulary.nouns import PICTURES, STYLE, STYLE_PHRASES
from .words import COMMA, PUNCTUATION, QUOTE, STOP, Word

NOT_LATIN = regex.compile(r"[\p{L}--\p{Latin}]", regex.V1)
ANNOUNCES_LETTERING = {"says", "saying", "reads", "reading", "text", "word", "words", "labeled", "titled"}
ANNOUNCES_ARTIST = PICTURES | STYLE | {"inspired", "painted", "drawn", "illustrated", "photographed"}
CREDITS = {("style", "of"), ("trending", "on"), ("shot", "on"), ("shot", "with"), ("rendered", "in")}
PHRASE_STARTS = {phrase[0] for phrase in STYLE_PHRASES}
PHRASE_LENGTHS = sorted({len(phrase) for phrase in STYLE_PHRASES}, reverse=True)


def scene_sentences(words: list[Word]) -> tuple[list[list[Word]], list[list[Word]]]:
    """The sentences for an engine to read, and the stretches that are not in English."""
    sentences: list[list[Word]] = [[]]
    foreign = []
    for is_mark, run in groupby(_without_lettering(words), key=lambda word: word.text in PUNCTUATION):
        stretch = list(run)
        if is_mark and any(mark.text == STOP for mark in stretch):
            sentences.append([])
        elif is_mark:
            sentences[-1].append(stretch[0])
        elif _is_foreign(stretch):
            foreign.append(stretch)
        else:
            foreign += [list(part) for is_other, part in groupby(stretch, _is_other_script) if is_other]
            sentences[-1] += _about_the_scene(stretch)
    return [sentence for sentence in sentences if sentence], foreign


def _about_the_scene(stretch: list[Word]) -> Iterator[Word]:
    return _without_style_phrases(_without_credit([word for word in stretch if _is_read(word)]))


def _without_lettering(words: list[Word]) -> Iterator[Word]:
    """`A sign that says "red fox"` shows no fox. Other quotation marks mean nothing."""
    last_word, in_lettering = "", False
    last_quote = next((word for word in reversed(words) if word.text == QUOTE), None)
    for word in words:
        if word.text == QUOTE:
            in_lettering = not in_lettering and last_word in ANNOUNCES_LETTERING and word is not last_quote
            last_word = ""
        elif not in_lettering:
            last_word = last_word if word.text == COMMA else word.text
            yield word


def _is_read(word: Word) -> bool:
    return word.text.isascii() or (word.text[0].isalnum() and not _is_other_script(word))


def _is_other_script(word: Word) -> bool:
    return not word.text.isascii() and bool(NOT_LATIN.match(word.text))


def _is_foreign(stretch: list[Word]) -> bool:
    texts = [word.text for word in stretch if word.text[0].isalpha()]
    english = sum(look_up(text).is_common and text not in FOREIGN for text in texts)
    shows_language = any(text in FOREIGN or NOT_LATIN.match(text) for text in texts)
    return shows_language and 2 * english < len(texts) and not (english and NOT_LATIN.search("".join(texts)))


def _without_credit(stretch: list[Word]) -> list[Word]:
    """Cuts "by Jane Doe" and "in the style of ...", up to the next comma."""
    texts = ["", *(word.text for word in stretch)]
    for index, (before, text, after) in enumerate(zip(texts, texts[1:], texts[2:], strict=False)):
        if (text, after) in CREDITS or (text == "by" and _names_artist(before, after)):
            return stretch[:index]
    return stretch


def _names_artist(before: str, after: str) -> bool:
    if after in DETERMINERS or after in NUMERALS:
        return False
    return not before or before in ANNOUNCES_ARTIST or is_name(after)


def _without_style_phrases(stretch: list[Word]) -> Iterator[Word]:
    texts = tuple(word.text for word in stretch)
    index = 0
    while index < len(texts):
        lengths = PHRASE_LENGTHS if texts[index] in PHRASE_STARTS else ()
        length = next((n for n in lengths if texts[index : index + n] in STYLE_PHRASES), 0)
        if not length:
            yield stretch[index]
        index += length or 1
