"""Repeats the study on the relation miniature, with the commands that users have."""

import csv
from collections import Counter, defaultdict
from pathlib import Path

from tqdm import tqdm

from ...pico_core.roles import command
from ...pico_core.roles.risk import weigh
from ...pico_core.roles.study.prompts import RATERS
from ...pico_core.roles.study.regression import partition_of
from ...pico_core.roles.table import load_table
from ...pico_core.roles.triads import Triad
from ..harness.rig import Rig
from .judge import LIKERT, Outcome, judge
from .rendering import TRIADS, asking_for, sample, seeds_for
from .world import corpus


def replicate(rig: Rig, folder: Path) -> int:
    """Five seeds a prompt stand in for the study's five raters."""
    captions, counts, ratings = folder / "captions.txt", folder / "counts.json", folder / "ratings.csv"
    captions.write_text("\n".join(caption for _, caption in corpus()), "utf-8")
    if status := command.main(["count", str(captions), "--out", str(counts), "--workers", "1", "--replace"]):
        return status
    outcomes = {triad: _outcomes(asking_for(rig, triad), triad) for triad in tqdm(TRIADS, mininterval=10)}
    with ratings.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow([*Triad._fields, *(f"rating_{n + 1}" for n in range(RATERS))])
        writer.writerows([*triad, *map(LIKERT.get, each)] for triad, each in outcomes.items())

    table, groups = load_table(counts), defaultdict[str, Counter[Outcome]](Counter)
    for triad, each in outcomes.items():
        groups[f"partition {partition_of(table.counts(triad)) or 'none'}"].update(each)
        groups[f"risk {weigh(table.counts(triad)).risk.value}"].update(each)
    for name, tally in sorted(groups.items()):
        shares = ", ".join(f"{outcome.value} {tally[outcome] / tally.total():.1%}" for outcome in Outcome)
        print(f"{name}: {tally.total()} images, {shares}")
    return command.main(["fit", str(ratings), "--table", str(counts), "--out", str(folder / "fit.json")])


def _outcomes(rig: Rig, triad: Triad) -> list[Outcome]:
    images = rig.vae.decode(sample(rig, seeds_for(triad, RATERS), rig.positive, rig.negative))
    return [judge(image, triad) for image in images]
