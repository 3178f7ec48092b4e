"""The experiment's prompts: default and flipped orders, in the study's template."""

import csv
import io
import random
from collections import defaultdict
from collections.abc import Iterable
from itertools import zip_longest

from ..table import Table
from ..triads import Triad, gerund, with_article

RATERS = 5


def study_prompt(triad: Triad) -> str:
    return f"A photograph of {with_article(triad.subject)} {gerund(triad.verb)} {with_article(triad.object)}."


def choose_defaults(table: Table, pairs: int, seed: int) -> list[Triad]:
    """Drawn evenly from rare and common triads, with and without a rival: most of a table is seen once."""
    strata = defaultdict(list)
    for triad, count in sorted(table.triads.items()):
        if count > (rival := table.triads[triad.reversed()]):
            strata[count.bit_length(), rival > 0].append(triad)
    rng = random.Random(seed)
    shuffled = [rng.sample(strata[key], min(pairs, len(strata[key]))) for key in sorted(strata, reverse=True)]
    return [triad for turn in zip_longest(*shuffled) for triad in turn if triad][:pairs]


def rating_sheet(defaults: Iterable[Triad]) -> bytes:
    """A CSV file with empty columns for the ratings. Excel needs the byte order mark to read UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*Triad._fields, "order", "prompt", *(f"rating_{n + 1}" for n in range(RATERS))])
    for default in defaults:
        for order, triad in (("default", default), ("flipped", default.reversed())):
            writer.writerow([*triad, order, study_prompt(triad), *[""] * RATERS])
    return text.getvalue().encode("utf-8-sig")
