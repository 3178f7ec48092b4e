"""A prompt or a clause in which subject and object have changed places."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ..concepts import Relation, Span
from ..parsing import builtin
from ..parsing.asides.sentences import scene_text
from ..parsing.categories import Category
from ..parsing.lexicon import look_up
from ..parsing.nouns import sense_of_noun, without_count
from ..parsing.syntax import Prompt
from ..parsing.vocabulary.grammar import DETERMINERS, NUMERALS
from ..parsing.words import split_words
from .triads import gerund, with_article

BRACKET = re.compile(r"(?<!\\)[()]")
CLOSING = re.compile(r"\s*(?::\s*-?[\d.]+\s*)?\)")
OPENING = re.compile(r"(?<!\\)\(\s*$")


def reverse(prompt: Prompt, relations: Sequence[Relation]) -> str:
    """All else stays as typed. Of relations that share a noun, only the first is turned round."""
    phrases = _noun_phrases(prompt)
    moves: dict[Span, Span] = {}
    for relation in relations:
        agent, verb, patient = relation.spans
        whole = (phrases[agent], phrases[patient]) if phrases.keys() >= {agent, patient} else (agent, patient)
        for first, second in (whole, (agent, patient)):
            if _are_apart([first, second, verb, *moves]):
                moves |= {first: second, second: first}
    text = prompt.typed
    for (start, end), source in sorted(moves.items(), reverse=True):
        text = text[:start] + _fitted(prompt.typed[slice(*source)], prompt.typed[start:end]) + text[end:]
    return text


def bare_clause(agent: str, verb: str, patient: str) -> str:
    """With no attributes or style, which a negative would take out of the picture."""
    return f"{_indefinite(agent)} {gerund(verb)} {_indefinite(patient)}"


def _indefinite(noun: str) -> str:
    noun, sense = without_count(noun), sense_of_noun(noun)
    is_uncounted = sense is None or sense.category is Category.MATERIAL  # "tennis", "snow"
    return noun if is_uncounted or look_up(noun).is_plural else with_article(noun)


def _noun_phrases(prompt: Prompt) -> dict[Span, Span]:
    """From each noun to its phrase, with its article, its owner and the weights that begin or end in it."""
    phrases = {}
    for sentence in scene_text(split_words(prompt.readable)).sentences:
        openers = {
            word.span[0]: before.span[0]
            for before, word in pairwise(sentence.words)
            if before.text in DETERMINERS or before.text in NUMERALS or before.text.isdigit()
        }
        for mention in builtin.read_sentence(sentence.words).mentions:
            start = mention.first_word.span[0]
            while start in openers:
                start = openers[start]
            if span := _balanced(prompt.typed, start, mention.head.span[1]):
                phrases[mention.head.span] = span
    return phrases


def _balanced(typed: str, start: int, end: int) -> Span | None:
    """None if a weight reaches from inside the phrase over other words."""
    unclosed = unopened = 0
    for bracket in BRACKET.findall(typed, start, end):
        if bracket == "(":
            unclosed += 1
        elif unclosed:
            unclosed -= 1
        else:
            unopened += 1
    for _ in range(unclosed):
        if not (closing := CLOSING.match(typed, end)):
            return None
        end = closing.end()
    for _ in range(unopened):
        if not (opening := OPENING.search(typed, 0, start)):
            return None
        start = opening.start()
    while (closing := CLOSING.match(typed, end)) and (opening := OPENING.search(typed, 0, start)):
        start, end = opening.start(), closing.end()
    return start, end


def _are_apart(spans: list[Span]) -> bool:
    return all(left[1] <= right[0] for left, right in pairwise(sorted(spans)))


def _fitted(phrase: str, replaced: str) -> str:
    """An article takes the capital of the place that it moves to."""
    article, old = (text.split(" ")[0] for text in (phrase, replaced))
    if not all(word.lower() in DETERMINERS for word in (article, old)):
        return phrase
    return (phrase[0].upper() if old[0].isupper() else phrase[0].lower()) + phrase[1:]
