"""Scores the counter against the scene graphs of FACTUAL's factual_sg.csv."""

import csv
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ...pico_core.parsing.vocabulary import words
from ...pico_core.roles.triads import Triad, caption_triads, noun_lemma

FACT = re.compile(r"\(([^(),]+),([^(),]+),([^(),]+)\)")
# The graphs' one-word predicates that are no verbs, or only say what is there.
NO_VERBS = words("""
    above across against along alongside among around as at behind beside between beyond by down for from
    have in inside into is near of off on onto out outside over through to towards under up upon with within
""")
# Verbs that state how things lie. The graphs do not mark them, so the score is given with and without.
STATES = words("""
    adorn border consist contain contains cover decorate depict display encircle enclose face feature fill
    line match overlook reflect separate show support surround
""")


class Labelled(NamedTuple):
    caption: str
    triads: set[Triad]
    is_held_out: bool  # by image, since the captions of one image resemble each other


class Accuracy(NamedTuple):
    labelled: int
    precision: float
    recall: float
    f1: float


def read_labelled(file: Path) -> Iterator[Labelled]:
    with file.open(encoding="utf-8-sig", newline="") as stream:
        for row in csv.DictReader(stream):
            is_held_out = zlib.crc32(row["image_id"].encode()) % 2 == 1
            yield Labelled(row["caption"], graph_triads(row["scene_graph"]), is_held_out)


def graph_triads(graph: str) -> set[Triad]:
    """A predicate of several words ("sit on") has no direct object. A name counts by its last word."""
    facts = ([part.split() for part in fact] for fact in FACT.findall(graph.lower()))
    return {
        Triad(noun_lemma(subject[-1]), predicate[0], noun_lemma(patient[-1]))
        for subject, predicate, patient in facts
        if subject and patient and len(predicate) == 1 and predicate[0] not in NO_VERBS
    }


def accuracy(captions: Iterable[Labelled], ignored: frozenset[str] = frozenset()) -> Accuracy:
    """A triad is right only if all three lemmas are. `ignored` verbs count on neither side."""
    right = found = labelled = 0
    for each in captions:
        ours, theirs = (
            {triad for triad in triads if triad.verb not in ignored}
            for triads in (caption_triads(each.caption), each.triads)
        )
        right, found, labelled = right + len(ours & theirs), found + len(ours), labelled + len(theirs)
    return Accuracy(
        labelled, right / max(found, 1), right / max(labelled, 1), 2 * right / max(found + labelled, 1)
    )
