"""The study's regression: Alignment ~ SVO + OVS + Sxx + xVx + xxO + Oxx + xxS, on log10(count + 1)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..table import Counts

SUCCESS = 0.75
INTERCEPT = "intercept"
ALL = "all"
PARTITIONS = {
    "forward": "SVO > 0, OVS = 0",
    "backward": "SVO = 0, OVS > 0",
    "default": "SVO > OVS > 0",
    "flipped": "OVS > SVO > 0",
    ALL: "every rating",
}


class Observation(NamedTuple):
    counts: Counts
    alignment: float  # 0..1


class Coefficient(NamedTuple):
    estimate: float
    standard_error: float
    p_value: float  # two-sided


@dataclass(frozen=True)
class Regression:
    ratings: int
    mean: float
    success: float  # the share of ratings at SUCCESS or above
    coefficients: dict[str, Coefficient]  # of the terms that these ratings tell apart
    ranges: dict[str, tuple[int, int]]  # the lowest and highest of each count

    def predict(self, counts: Counts) -> float:
        terms = terms_of(counts)
        return sum(coefficient.estimate * terms[name] for name, coefficient in self.coefficients.items())

    def covers(self, counts: Counts) -> bool:
        return all(low <= getattr(counts, name) <= high for name, (low, high) in self.ranges.items())


def alignment_of(likert: float) -> float:
    return (likert - 1) / 4


def terms_of(counts: Counts) -> dict[str, float]:
    return {INTERCEPT: 1.0} | {name: math.log10(count + 1) for name, count in counts._asdict().items()}


def partition_of(counts: Counts) -> str | None:
    """Unseen and tied triads are in none of the four."""
    if counts.SVO == counts.OVS:
        return None
    if counts.SVO > counts.OVS:
        return "default" if counts.OVS else "forward"
    return "flipped" if counts.SVO else "backward"


def in_partition(name: str, observations: Sequence[Observation]) -> list[Observation]:
    return [each for each in observations if name in (ALL, partition_of(each.counts))]


def regress(observations: Sequence[Observation]) -> Regression | None:
    """Ordinary least squares, one row a rating. None unless the triads outnumber the terms."""
    from scipy import stats

    if len({each.counts for each in observations}) <= 1 + len(Counts._fields):
        return None
    names = [INTERCEPT, *Counts._fields]
    design = np.array([list(terms_of(each.counts).values()) for each in observations])
    alignment = np.array([each.alignment for each in observations])
    kept = _independent_columns(design)
    inverse = np.linalg.pinv(design[:, kept])
    estimates = inverse @ alignment
    freedom = len(alignment) - len(kept)
    variance = np.square(alignment - design[:, kept] @ estimates).sum() / freedom
    # Equal ratings leave only rounding error, which must not pass for significance.
    errors = np.sqrt(max(variance, 1e-20) * np.square(inverse).sum(axis=1))
    p_values = 2 * stats.t.sf(np.abs(estimates / errors), freedom)
    rows = np.column_stack([estimates, errors, p_values]).tolist()
    columns = zip(*(each.counts for each in observations), strict=True)
    return Regression(
        ratings=len(alignment),
        mean=float(alignment.mean()),
        success=float((alignment >= SUCCESS).mean()),
        coefficients={names[column]: Coefficient(*row) for column, row in zip(kept, rows, strict=True)},
        ranges={
            name: (min(values), max(values)) for name, values in zip(Counts._fields, columns, strict=True)
        },
    )


def _independent_columns(design: np.ndarray) -> list[int]:
    """Without each term that the earlier ones determine, as OVS is constant in the forward partition."""
    kept: list[int] = []
    for column in range(design.shape[1]):
        if np.linalg.matrix_rank(design[:, [*kept, column]]) > len(kept):
            kept.append(column)
    return kept
