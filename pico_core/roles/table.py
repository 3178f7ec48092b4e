"""A table of triad counts, its file, and the study's seven counts of a triad."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from .storage import Format, write_atomically
from .triads import WORD, Triad, lookup_key

FORMAT = Format("pico-triad-counts", version=1, called="count table")
SHIPPED = Path(__file__).with_name("visual_genome.json")


class Counts(NamedTuple):
    """A letter is a word of the triad, its place is the role counted, and x is any word."""

    SVO: int
    OVS: int
    Sxx: int
    xVx: int
    xxO: int
    Oxx: int
    xxS: int


@dataclass(frozen=True)
class Table:
    triads: Counter[Triad] = field(default_factory=Counter)  # how many captions have each
    captions: int = 0
    skipped: int = 0  # further captions that were past the parser's limits
    credits: frozenset[str] = frozenset()
    sources: frozenset[str] = field(default=frozenset(), compare=False)  # what the node counted, to recount

    def counts(self, triad: Triad) -> Counts:
        triad, (subjects, verbs, objects) = lookup_key(triad), self._totals
        return Counts(
            SVO=self._by_key[triad],
            OVS=self._by_key[triad.reversed()],
            Sxx=subjects[triad.subject],
            xVx=verbs[triad.verb],
            xxO=objects[triad.object],
            Oxx=subjects[triad.object],
            xxS=objects[triad.subject],
        )

    def summary(self) -> str:
        text = (
            f"{self.captions:,} caption{'s' * (self.captions != 1)} with {self.triads.total():,} "
            f"action{'s' * (self.triads.total() != 1)}, {len(self.triads):,} distinct."
        )
        if self.skipped:
            text += f" Skipped as too long or too deeply nested for the parser: {self.skipped:,}."
        if not self.triads:
            text += " No caption has an English action verb with a direct object."
        return text

    @cached_property
    def fingerprint(self) -> str:
        """Equal for tables with equal counts. Saved fits hold it, so it must never change."""
        digest = hashlib.sha256()
        for triad, count in sorted(self.triads.items()):
            digest.update(f"{' '.join(triad)} {count}\n".encode())
        return digest.hexdigest()[:16]

    @cached_property
    def _by_key(self) -> Counter[Triad]:
        by_key: Counter[Triad] = Counter()
        for triad, count in self.triads.items():
            by_key[lookup_key(triad)] += count
        return by_key

    @cached_property
    def _totals(self) -> tuple[Counter[str], ...]:
        totals: tuple[Counter[str], ...] = (Counter(), Counter(), Counter())
        for triad, count in self._by_key.items():
            for total, word in zip(totals, triad, strict=True):
                total[word] += count
        return totals


def merge(tables: Iterable[Table]) -> Table:
    triads: Counter[Triad] = Counter()
    captions, skipped, credits = 0, 0, frozenset[str]()
    for table in tables:
        triads.update(table.triads)
        captions += table.captions
        skipped += table.skipped
        credits |= table.credits
    return Table(triads, captions, skipped, credits)


def serialise(table: Table) -> bytes:
    """One triad a line, the commonest first. Equal tables give equal bytes."""
    about = {"credits": sorted(table.credits), "captions": table.captions, "skipped": table.skipped}
    if table.sources:
        about["sources"] = sorted(table.sources)
    ordered = sorted(table.triads.items(), key=lambda row: (-row[1], row[0]))
    rows = ",\n".join(json.dumps([*triad, count]) for triad, count in ordered)
    return f'{json.dumps(FORMAT.header() | about)[:-1]}, "triads": [\n{rows}\n]}}\n'.encode()


def save_table(table: Table, file: Path) -> None:
    FORMAT.check_replaceable(file)
    write_atomically(file, serialise(table))


def load_table(file: Path) -> Table:
    match content := FORMAT.read(file):
        case {"triads": list(rows), "captions": int(captions), "skipped": int(skipped), "credits": list(by)}:
            triads: Counter[Triad] = Counter()
            for row in rows:
                if not _is_row(row):
                    raise ValueError(f"{file} is damaged: {row!r:.80} is not three words and a count.")
                triads[Triad(*row[:3])] += row[3]
            sources = listed if isinstance(listed := content.get("sources"), list) else []
            return Table(triads, captions, skipped, frozenset(map(str, by)), frozenset(map(str, sources)))
    raise ValueError(
        f"{file} is damaged: triads, captions, skipped or credits is missing or of the wrong type."
    )


@cache
def shipped_table() -> Table:
    return load_table(SHIPPED)


def _is_row(row: object) -> bool:
    match row:
        case [str(subject), str(verb), str(patient), int(count)]:
            return count > 0 and all(map(WORD.fullmatch, (subject, verb, patient)))
    return False
