"""What a control method decides: when masks are updated, and how they weight attention."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from ..concepts import Kind


@dataclass(frozen=True, eq=False)
class Hints:
    """What is known of the concepts before anything is segmented."""

    kinds: Sequence[Kind]
    painted: Mapping[int, Tensor] = field(default_factory=dict)  # the user's own masks, by concept

    @property
    def is_painted(self) -> Tensor:
        return torch.tensor([index in self.painted for index in range(len(self.kinds))])

    @property
    def rivals(self) -> Tensor:
        """[concepts, concepts], true for two that compete for space, and for each with itself.

        A girl and her shirt do not compete, and nor do an apple and its table.
        """
        return torch.tensor([[one == other for other in self.kinds] for one in self.kinds])

    def masks(self, logits: Tensor) -> Tensor:
        """The segmenter's masks, with the painted ones in their places."""
        masks = logits.sigmoid()
        for index, mask in self.painted.items():
            masks[:, index] = functional.interpolate(mask[None, None], masks.shape[-2:], mode="area")[0]
        return masks


class Observation(NamedTuple):
    logits: Tensor  # the segmenter's: [images, concepts, height, width]
    shortfalls: Tensor  # the check's: [images, concepts], from 0 for a concept with nothing wrong to 1


class Steering(NamedTuple):
    masks: Tensor  # [images, concepts, height, width]
    weights: Tensor  # [images, concepts + 1, height, width]; the last is for the prompt's other words


@dataclass(frozen=True, kw_only=True)
class ControlMethod(ABC):
    name: ClassVar[str]
    segments_noisy_latent: ClassVar[bool]  # Otherwise it segments the predicted clean image.
    allows_tiny_decoder: ClassVar[bool]
    heeds_the_check: ClassVar[bool]  # It acts only while something is wrong, and places things first.

    gamma: float
    end_percent: float
    start_percent: float = 0.0
    strength: float = 1.0
    concept_mask: bool = True
    exclusive_mask: bool = True

    def __post_init__(self) -> None:
        if self.start_percent >= self.end_percent:
            raise ValueError(
                f"start_percent ({self.start_percent:g}) must be below end_percent ({self.end_percent:g}). "
                "To turn the control off, set strength to 0."
            )
        if self.gamma < 1:
            raise ValueError(f"gamma ({self.gamma:g}) must be 1 or more, or 0 for the method's own value.")

    @abstractmethod
    def update_sigmas(self, window: Sequence[float]) -> list[float]:
        """Of the sigmas in the control window, those before which the masks are updated."""

    @abstractmethod
    def rule(self, seen: Observation, hints: Hints) -> Steering:
        """The weights at full strength."""

    def steer(self, seen: Observation, hints: Hints) -> Steering:
        masks, weights = self.rule(seen, hints)
        return Steering(masks, 1 + self.strength * (weights - 1))

    def smoothed(self, earlier: Observation, latest: Observation) -> Observation:
        """What to steer by after an update."""
        return latest

    def for_joint_attention(self) -> "ControlMethod":
        return self


def spread(sigmas: Sequence[float], most: int) -> list[float]:
    return list(sigmas[:: math.ceil(len(sigmas) / most)]) if sigmas else []


def nothing_seen(images: int, concepts: int, size: Sequence[int]) -> Observation:
    """What to steer by until the first update."""
    return Observation(torch.full((images, concepts, *size), -50.0), torch.zeros(images, concepts))
