"""Rates with their intervals, as numbers, a table and a plot."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from matplotlib.figure import Figure
from scipy.stats import binomtest

Summary = dict[str, dict[str, Any]]  # by method
RATES = {
    "both": lambda record: record["right"] == record["named"],
    "one": lambda record: 0 < record["right"] < record["named"],
    "none": lambda record: record["right"] == 0,
    "malformed": lambda record: record["malformed"] > 0,
    "duplicate": lambda record: record["duplicates"] > 0,
}


def summarise(records: Sequence[dict[str, Any]]) -> Summary:
    """With three objects, "both" means all and "one" means some. Intervals are Wilson's, at 95%."""
    summary: Summary = {}
    for method in dict.fromkeys(record["method"] for record in records):
        own = [record for record in records if record["method"] == method]
        counts = {name: sum(map(holds, own)) for name, holds in RATES.items()}
        intervals = {
            name: binomtest(n, len(own)).proportion_ci(method="wilson") for name, n in counts.items()
        }
        summary[method] = {
            **{name: count / len(own) for name, count in counts.items()},
            "intervals": {name: [round(float(end), 4) for end in ends] for name, ends in intervals.items()},
            "images": len(own),
            **{cost: fmean(record[cost] for record in own) for cost in ("evaluations", "seconds")},
        }
    return summary


def table(summary: Summary) -> str:
    heading = f"{'':19}" + "".join(f"{name:20}" for name in RATES) + "evaluations       seconds"
    return "\n".join([heading, *(_row(method, figures) for method, figures in summary.items())])


def _row(method: str, figures: dict[str, Any]) -> str:
    rates = ("{:.1%} ({:.0%}-{:.0%})".format(figures[name], *figures["intervals"][name]) for name in RATES)
    costs = f"{figures['evaluations']:<18.0f}{figures['seconds']:.2f}"
    return f"{method:19}" + "".join(f"{rate:20}" for rate in rates) + costs


def plot(summaries: dict[str, Summary], title: str, file: Path) -> None:
    figure = Figure(figsize=(1 + 5 * len(summaries), 4.2), layout="constrained")
    figure.suptitle(title)
    panels = figure.subplots(1, len(summaries), sharey=True, squeeze=False)[0]
    for axes, (name, summary) in zip(panels, summaries.items(), strict=True):
        for (method, figures), marker in zip(summary.items(), "o^vDsP*X<", strict=False):
            rate, (low, high) = 100 * figures["both"], (100 * end for end in figures["intervals"]["both"])
            errors = [[abs(rate - low)], [abs(high - rate)]]
            axes.errorbar(
                figures["evaluations"], rate, errors, fmt=marker, capsize=3, label=method.replace("_", " ")
            )
        axes.set(title=name, xlabel="model evaluations an image", xlim=(0, None), ylim=(0, 100))
        axes.grid(alpha=0.3)
    panels[0].set_ylabel("every object right, % (95% interval)")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center")
    figure.savefig(file, dpi=100)
