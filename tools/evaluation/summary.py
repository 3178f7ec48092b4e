"""Each method's figures, as numbers, a table and a plot."""

from collections.abc import Callable, Sequence
from itertools import cycle
from pathlib import Path
from statistics import fmean
from typing import Any

from matplotlib.figure import Figure
from scipy.stats import binomtest

from .geneval import TASKS

type Record = dict[str, Any]  # one image of one method
type Summary = dict[str, dict[str, Any]]  # by method
COLUMNS = (
    "overall",
    *TASKS,
    "cost",
    "mended",
    "spoilt",
    "false_pass",
    "false_alarm",
    "unchecked",
    "malformed",
    "flawed",
)


def summarise(records: Sequence[Record], price: Callable[[Record], float]) -> Summary:
    """Every method must have the same trials in the same order, and plain must be among them."""
    methods = dict.fromkeys(record["method"] for record in records)
    runs = {method: [record for record in records if record["method"] == method] for method in methods}
    return {method: _figures(own, runs["plain"], price) for method, own in runs.items()}


def _figures(
    own: Sequence[Record], plain: Sequence[Record], price: Callable[[Record], float]
) -> dict[str, Any]:
    """A share of no images is None."""
    pairs = [(before["right"], after["right"]) for before, after in zip(plain, own, strict=True)]
    events = {
        **{task: [record["right"] for record in own if record["task"] == task] for task in TASKS},
        "mended": [after for before, after in pairs if not before],
        "spoilt": [not after for before, after in pairs if before],
        "false_pass": [record["passed"] for record in own if not record["right"]],
        "false_alarm": [not record["passed"] for record in own if record["right"]],
        **{defect: [record[defect] for record in own] for defect in ("unchecked", "malformed", "flawed")},
    }
    shares = {name: fmean(happened) if happened else None for name, happened in events.items()}
    overall = fmean(fmean(events[task]) for task in TASKS if events[task])
    intervals = {name: _wilson(sum(happened), len(happened)) for name, happened in events.items() if happened}
    return {
        "overall": overall,
        **shares,
        "cost": fmean(map(price, own)) / fmean(map(price, plain)),
        "most_cost": max(price(after) / price(before) for before, after in zip(plain, own, strict=True)),
        "cost_when_right": _cost_when_right(own, plain, price),
        "seconds": fmean(record["seconds"] for record in own),
        "images": len(own),
        "intervals": {"overall": _wilson(round(overall * len(own)), len(own)), **intervals},
    }


def _cost_when_right(
    own: Sequence[Record], plain: Sequence[Record], price: Callable[[Record], float]
) -> float | None:
    ratios = [
        price(after) / price(before) for before, after in zip(plain, own, strict=True) if before["right"]
    ]
    return fmean(ratios) if ratios else None


def _wilson(happened: int, count: int) -> list[float]:
    """The 95% interval."""
    return [round(float(end), 4) for end in binomtest(happened, count).proportion_ci(method="wilson")]


def rows(summary: Summary) -> list[list[str]]:
    """A heading, and the text of each method's cells."""
    body = [[method, *(_cell(name, figures) for name in COLUMNS)] for method, figures in summary.items()]
    return [["method", *(name.replace("_", " ") for name in COLUMNS)], *body]


def _cell(name: str, figures: dict[str, Any]) -> str:
    if name == "overall":
        return "{:.2f} ({:.2f}-{:.2f})".format(figures[name], *figures["intervals"][name])
    return "-" if figures[name] is None else f"{figures[name]:.2f}"


def table(summary: Summary) -> str:
    cells = rows(summary)
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def plot(summary: Summary, title: str, file: Path) -> None:
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    for (method, figures), marker in zip(summary.items(), cycle("o^vDsP*X<")):
        errors = [[abs(figures["overall"] - end)] for end in figures["intervals"]["overall"]]
        axes.errorbar(figures["cost"], figures["overall"], errors, fmt=marker, capsize=3, label=method)
    axes.set(
        xlabel="cost, as a multiple of plain's", ylabel="overall (95% interval)", xlim=(0, None), ylim=(0, 1)
    )
    axes.set_title(title, parse_math=False, wrap=True)
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right center")
    figure.savefig(file, dpi=100)
