"""A picture of a fit: each partition's ratings against its leading count, above its coefficients."""

import io
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy import stats

from ..table import Counts
from .fit import Fit
from .regression import ALL, PARTITIONS, SUCCESS, Observation, Regression, in_partition, terms_of


def draw(fit: Fit, observations: Sequence[Observation]) -> bytes:
    """As a PNG."""
    figure = Figure(figsize=(12, 5.6), layout="constrained")
    names = [name for name in PARTITIONS if name != ALL]
    for name, (upper, lower) in zip(names, figure.subplots(2, len(names), sharey="row").T, strict=True):
        upper.set_title(f"{name}: {PARTITIONS[name]}")
        _scatter(upper, in_partition(name, observations), "OVS" if name == "backward" else "SVO")
        _coefficients(lower, fit.partitions.get(name))
    figure.axes[0].set_ylabel("mean alignment of a prompt")
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=90)
    return picture.getvalue()


def _scatter(axes: Axes, observations: Sequence[Observation], term: str) -> None:
    ratings = defaultdict(list)
    for counts, alignment in observations:
        ratings[counts].append(alignment)
    axes.scatter(
        [terms_of(counts)[term] for counts in ratings], list(map(fmean, ratings.values())), alpha=0.4
    )
    axes.axhline(SUCCESS, color="grey", linestyle=":")
    axes.set(xlabel=f"log10({term} + 1)", ylim=(-0.05, 1.05))


def _coefficients(axes: Axes, regression: Regression | None) -> None:
    axes.set(xlabel="coefficient (95% interval)", ylim=(len(Counts._fields) - 0.5, -0.5))
    axes.set_yticks(np.arange(len(Counts._fields)), Counts._fields)
    if regression is None:
        axes.text(0.5, 0.5, "too few triads", horizontalalignment="center", transform=axes.transAxes)
        return
    axes.axvline(0, color="grey")
    reach = stats.t.ppf(0.975, regression.ratings - len(regression.coefficients))
    for row, term in enumerate(Counts._fields):
        if c := regression.coefficients.get(term):
            axes.errorbar(c.estimate, row, xerr=reach * c.standard_error, fmt="o", color="C0", capsize=3)
