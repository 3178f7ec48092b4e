"""The regressions of one experiment, tied to the table that their counts came from."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ..storage import Format, write_atomically
from ..table import Counts
from .regression import (
    ALL,
    INTERCEPT,
    PARTITIONS,
    Coefficient,
    Observation,
    Regression,
    in_partition,
    partition_of,
    regress,
)

FORMAT = Format("pico-role-fit", version=1, called="fit")
TERMS = (INTERCEPT, *Counts._fields)


class Prediction(NamedTuple):
    alignment: float  # 0..1
    partition: str
    is_extrapolated: bool


@dataclass(frozen=True)
class Fit:
    table: str  # its fingerprint
    partitions: dict[str, Regression]  # those with enough triads, and always ALL

    def predict(self, counts: Counts) -> Prediction:
        own = partition_of(counts)
        name = own if own is not None and own in self.partitions else ALL
        regression = self.partitions[name]
        return Prediction(min(max(regression.predict(counts), 0), 1), name, not regression.covers(counts))

    def report(self) -> str:
        return "\n\n".join(_describe(name, self.partitions.get(name)) for name in PARTITIONS)


def fit_partitions(observations: Sequence[Observation], table_fingerprint: str) -> Fit:
    fitted = {name: found for name in PARTITIONS if (found := regress(in_partition(name, observations)))}
    if ALL not in fitted:
        raise ValueError(
            f"The {len(TERMS)} terms need ratings of at least {len(TERMS) + 1} triads whose counts differ, "
            f"and there are {len({each.counts for each in observations})}. Rate more, or check the table."
        )
    return Fit(table_fingerprint, fitted)


def save_fit(fit: Fit, file: Path) -> None:
    FORMAT.check_replaceable(file)
    partitions = {
        name: asdict(each) | {"coefficients": {term: c._asdict() for term, c in each.coefficients.items()}}
        for name, each in fit.partitions.items()
    }
    content = FORMAT.header() | {"table": fit.table, "partitions": partitions}
    write_atomically(file, f"{json.dumps(content, indent=1)}\n".encode())


def load_fit(file: Path) -> Fit:
    content = FORMAT.read(file)
    try:
        saved = content["partitions"]
        return Fit(
            content["table"], {name: _regression(saved[name]) for name in dict.fromkeys([*saved, ALL])}
        )
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise ValueError(f"{file} is damaged ({error!r}). Fit the ratings again.") from error


def _regression(saved: dict[str, Any]) -> Regression:
    if unknown := saved["coefficients"].keys() - set(TERMS):
        raise ValueError(f"unknown terms {sorted(unknown)}")
    coefficients = {
        term: Coefficient(*(float(figures[name]) for name in Coefficient._fields))
        for term, figures in saved["coefficients"].items()
    }
    ranges = {name: (int(saved["ranges"][name][0]), int(saved["ranges"][name][1])) for name in Counts._fields}
    return Regression(
        int(saved["ratings"]), float(saved["mean"]), float(saved["success"]), coefficients, ranges
    )


def _describe(name: str, regression: Regression | None) -> str:
    title = f"{name} ({PARTITIONS[name]}): "
    if regression is None:
        return f"{title}not fitted. It needs {len(TERMS) + 1} triads whose counts differ."
    lines = [
        f"{title}{regression.ratings:,} ratings, mean {regression.mean:.2f}, "
        f"success {regression.success:.0%}",
        f"  {'term':10}{'estimate':>9}{'SE':>8}{'p':>10}",
    ]
    for term in TERMS:
        if c := regression.coefficients.get(term):
            lines.append(f"  {term:10}{c.estimate:+9.3f}{c.standard_error:8.3f}{c.p_value:10.2g}")
        else:
            lines.append(f"  {term:10} left out: constant here, or set by the terms above")
    return "\n".join(lines)
