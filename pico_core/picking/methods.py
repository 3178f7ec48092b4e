"""What a picking method decides: how a preview is made, the terms of its score, and when to stop."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from statistics import fmean
from typing import ClassVar, NamedTuple

from torch import Tensor

from ..checking.verdict import Verdict
from ..previews import PUBLISHED_STEPS, preview_steps
from .scores import concept_score

TIMESTEPS = 1000
MOST_RENDERS = 2  # A search that can stop gives up once its previews have cost this many renders.


class PreviewPlan(NamedTuple):
    steps: tuple[int, ...]  # those at which the model is called
    of: int | None = None  # None: of the user's own run. Otherwise DDIM runs, on that many timesteps.


class Evidence(NamedTuple):
    """What was seen in one preview."""

    itm: float
    probabilities: Tensor  # [concepts, height, width]
    verdict: Verdict


type Term = Callable[[Evidence], float]


class Score(StrEnum):
    BOTH = "both"
    CONCEPTS = "concepts only"
    ITM = "ITM only"


@dataclass(frozen=True, kw_only=True)
class PickingMethod(ABC):
    name: ClassVar[str]
    allows_tiny_decoder: ClassVar[bool]

    score: Score = Score.BOTH

    @abstractmethod
    def plan(self, steps: int) -> PreviewPlan:
        """For a run of that many steps."""

    @property
    @abstractmethod
    def concept_terms(self) -> list[Term]: ...

    @property
    def previews_concepts_alone(self) -> bool:
        return False

    @property
    def stops_early(self) -> bool:
        """At a preview that passes the check."""
        return False

    def noise_score(self, seen: Evidence) -> float:
        terms = [] if self.score is Score.ITM else self.concept_terms
        return sum(term(seen) for term in terms) + seen.itm * (self.score is not Score.CONCEPTS)


@dataclass(frozen=True, kw_only=True)
class PaperPicking(PickingMethod):
    name = "paper"
    allows_tiny_decoder = False

    preview_steps: int = PUBLISHED_STEPS  # T_s
    delta: float = 2.0
    percentile: float = 90.0

    def plan(self, steps: int) -> PreviewPlan:
        stride = TIMESTEPS // self.preview_steps
        return PreviewPlan(
            tuple(TIMESTEPS - 2 - stride * i for i in reversed(range(self.preview_steps))), TIMESTEPS
        )

    @property
    def concept_terms(self) -> list[Term]:
        return [lambda seen: float(concept_score(seen.probabilities, self.delta, self.percentile).sum())]

    @property
    def previews_concepts_alone(self) -> bool:
        return self.score is not Score.ITM


@dataclass(frozen=True, kw_only=True)
class BalancedPicking(PickingMethod):
    name = "balanced"
    allows_tiny_decoder = True

    preview_steps: int | None = None  # None: as many as suit the run

    def plan(self, steps: int) -> PreviewPlan:
        return PreviewPlan(preview_steps(steps, self.preview_steps))

    @property
    def concept_terms(self) -> list[Term]:
        """A point for each requirement. Presence, like the ITM score, only parts previews that tie."""
        return [
            lambda seen: seen.verdict.score * len(seen.verdict.findings) - len(seen.verdict.unmet),
            lambda seen: fmean(seen.verdict.presence.values()) / 4,
        ]

    @property
    def stops_early(self) -> bool:
        return self.score is not Score.ITM
