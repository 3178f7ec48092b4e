"""What a picking method decides: the steps of a preview, and the terms of its score."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import ClassVar, NamedTuple

from torch import Tensor

from .fusion import Pair, fusion
from .scores import concept_score

TIMESTEPS = 1000


class Step(NamedTuple):
    progress: int  # of TIMESTEPS, from the start of the run
    guided: bool  # Guidance doubles a step's cost.


class Evidence(NamedTuple):
    """What was seen in a batch of previews."""

    itm: Tensor  # [images]
    probabilities: Tensor  # [images, concepts, height, width]
    apart: Sequence[Pair] = ()


Term = Callable[[Evidence], Tensor]


class Score(str, Enum):
    BOTH = "both"
    CONCEPTS = "concepts only"
    ITM = "ITM only"


@dataclass(frozen=True, kw_only=True)
class PickingMethod(ABC):
    name: ClassVar[str]
    solver: ClassVar[str]  # ComfyUI's name for a sampler that calls the model once a step and adds no noise
    allows_tiny_decoder: ClassVar[bool]

    score: Score = Score.BOTH
    delta: float = 2.0
    percentile: float = 90.0

    @abstractmethod
    def plan(self, flow: bool) -> tuple[Step, ...]: ...

    @property
    def previews_concepts_alone(self) -> bool:
        return False

    @property
    def concept_terms(self) -> list[Term]:
        return [lambda seen: concept_score(seen.probabilities, self.delta, self.percentile).sum(dim=1)]

    def noise_score(self, seen: Evidence) -> Tensor:
        terms = [] if self.score is Score.ITM else self.concept_terms
        return sum((term(seen) for term in terms), seen.itm * (self.score is not Score.CONCEPTS))


@dataclass(frozen=True, kw_only=True)
class PaperPicking(PickingMethod):
    name = "paper"
    solver = "euler"  # which is DDIM
    allows_tiny_decoder = False

    preview_steps: int = 5  # T_s

    def plan(self, flow: bool) -> tuple[Step, ...]:
        """DDIM's timesteps."""
        stride = TIMESTEPS // self.preview_steps
        return tuple(Step(TIMESTEPS - 2 - stride * i, True) for i in reversed(range(self.preview_steps)))

    @property
    def previews_concepts_alone(self) -> bool:
        return self.score is not Score.ITM


@dataclass(frozen=True, kw_only=True)
class BalancedPicking(PickingMethod):
    name = "balanced"
    solver = "dpmpp_2m"
    allows_tiny_decoder = True

    preview_steps: int | None = None

    def plan(self, flow: bool) -> tuple[Step, ...]:
        """The layout is settled about halfway, or later in a flow model, which stays noisy longer."""
        if steps := self.preview_steps:
            return tuple(Step(TIMESTEPS * i // (steps + 1), True) for i in range(steps))
        stride = 350 if flow else 225
        return Step(0, guided=False), Step(stride, guided=True), Step(2 * stride, guided=False)

    @property
    def concept_terms(self) -> list[Term]:
        return [*super().concept_terms, lambda seen: -fusion(seen.probabilities, seen.apart)]
