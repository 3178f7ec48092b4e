"""Measure the caption counter's accuracy, speed and memory on FACTUAL's factual_sg.csv."""

import argparse
from pathlib import Path

from ..roles.scene_graphs import STATES, accuracy, read_labelled
from ..roles.speed import measure


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="with the columns image_id, caption and scene_graph")
    parser.add_argument("--sizes", type=int, nargs="*", default=[40_000, 400_000], help="captions to time")
    options = parser.parse_args(arguments)

    labelled = list(read_labelled(options.file))
    for half, is_held_out in (("tuning", False), ("held-out", True)):
        captions = [each for each in labelled if each.is_held_out == is_held_out]
        for verbs, ignored in (("all verbs", frozenset[str]()), ("without verbs of state", STATES)):
            score = accuracy(captions, ignored)
            print(
                f"{half}, {verbs}: {len(captions):,} captions, {score.labelled:,} labelled triads, "
                f"precision {score.precision:.3f}, recall {score.recall:.3f}, F1 {score.f1:.3f}"
            )
    for size in options.sizes:
        cost = measure([each.caption for each in labelled], size)
        print(
            f"{cost.captions:,} captions, {cost.distinct:,} distinct triads: "
            f"{cost.cpu_seconds:.1f} CPU seconds, "
            f"{cost.captions / cost.cpu_seconds:,.0f} a second, peak {cost.peak_megabytes:.0f} MB"
        )
    return 0
