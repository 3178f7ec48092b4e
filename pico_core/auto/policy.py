"""Tries fixes on a wrong image in turn, and keeps only what the check finds better."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from torch import Tensor

from ..checking.verdict import Verdict
from ..report import Line
from .budget import OverBudgetError


@dataclass(frozen=True, eq=False)
class Attempt:
    samples: Tensor  # the latent, as a sampler node gives it
    image: Tensor  # [height, width, 3]
    verdict: Verdict
    deed: str = ""  # what was done to get it
    changed: Tensor | None = None  # the mask of a repair


class NotApplicableError(Exception):
    """A fix has nothing to offer this image. The message says why."""


class Fix(NamedTuple):
    name: str
    apply: Callable[[Attempt], Attempt]


@dataclass
class Outcome:
    original: Attempt
    kept: list[Attempt] = field(default_factory=list)
    setbacks: list[str] = field(default_factory=list)

    @property
    def best(self) -> Attempt:
        return self.kept[-1] if self.kept else self.original

    def lines(self, heading: str = "") -> list[Line]:
        """The verdict on the image that comes out, then how it came about."""
        headline, *findings = self.best.verdict.lines(heading)
        if self.kept:
            before = [f"Before: {each.seen}." for each in self.original.verdict.unmet]
            story = [*before, *(f"Done: {attempt.deed}." for attempt in self.kept)]
        else:
            story = ["The image is unchanged."]
        setbacks = () if self.best.verdict.passed else dict.fromkeys(self.setbacks)
        return [headline, *map(Line, [*story, *setbacks]), *findings]


def mend(outcome: Outcome, fixes: Iterable[Fix]) -> None:
    """`outcome` is filled in as it goes, so that an error loses nothing that was gained."""
    for name, apply in fixes:
        if outcome.best.verdict.passed:
            return
        try:
            attempt = apply(outcome.best)
        except OverBudgetError:
            outcome.setbacks.append(f"{name} would cost too much. To allow it, raise max_cost.")
        except NotApplicableError as reason:
            outcome.setbacks.append(f"{name} could not help: {reason}.")
        else:
            if attempt.verdict.improves_on(outcome.best.verdict):
                outcome.kept.append(attempt)
            else:
                outcome.setbacks.append(f"{name} was tried, but the image was no better.")
