"""Referring mask control: when to look at the image, and how to weight attention after each look."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from .masks import augment, eliminate_conflicts, is_valid
from .method import Method
from .weights import exclusive_masks, free_space, lagging_boost

DEFAULT_GAMMA = {Method.BALANCED: 4.0, Method.PAPER: 15.0}
BALANCED_LOOKS = 6


@dataclass(frozen=True)
class ControlSettings:
    """Where a number is 0, the method's own value is used."""

    method: Method = Method.BALANCED
    strength: float = 1.0
    start_percent: float = 0.0
    end_percent: float = 0.5
    gamma: float = 0.0
    looks: int = 0
    tiny_decoder: bool = True
    concept_mask: bool = True
    exclusive_mask: bool = True
    conflict_elimination: bool = True
    validation: bool = True
    percentile: float = 90.0
    alpha_low: float = 0.7
    alpha_high: float = 1500.0
    beta_low: float = 0.5
    beta_high: float = 0.7

    def __post_init__(self) -> None:
        if self.start_percent >= self.end_percent:
            raise ValueError(
                f"start_percent ({self.start_percent:g}) must be below end_percent ({self.end_percent:g}). "
                "To turn the control off, set strength to 0."
            )
        if self.beta_low > self.beta_high:
            raise ValueError(
                f"beta_low ({self.beta_low:g}) must not be above beta_high ({self.beta_high:g})."
            )
        if 0 < self.gamma < 1:
            raise ValueError(f"gamma ({self.gamma:g}) must be 1 or more, or 0 for the method's own value.")

    @property
    def looks_at_noisy_latent(self) -> bool:
        """The paper segments z_t. The predicted clean image shows the layout far earlier."""
        return self.method == Method.PAPER


class Steering(NamedTuple):
    masks: Tensor  # [images, concepts, height, width]
    weights: Tensor  # [images, concepts + 1, height, width]; the last is for the prompt's other words


def look_schedule(window: Sequence[float], settings: ControlSettings) -> list[float]:
    """Of the noise levels in the control window, those before which the masks are refreshed."""
    if settings.looks_at_noisy_latent:
        levels, looks = window, settings.looks or len(window)
    else:  # Nothing has been predicted before the first step.
        levels, looks = window[1:], settings.looks or BALANCED_LOOKS
    return list(levels[:: math.ceil(len(levels) / looks)]) if levels else []


def nothing_seen(images: int, concepts: int) -> Tensor:
    """The logits to steer by until the first look."""
    return torch.full((images, concepts, 1, 1), -torch.inf)


def steer(logits: Tensor, settings: ControlSettings) -> Steering:
    """From the segmenter's logits, [images, concepts, height, width], to attention weights."""
    rule = _paper_rule if settings.method == Method.PAPER else _lagging_rule
    masks, weights = rule(logits, settings.gamma or DEFAULT_GAMMA[settings.method], settings)
    return Steering(masks, 1 + settings.strength * (weights - 1))


def _paper_rule(logits: Tensor, gamma: float, settings: ControlSettings) -> Steering:
    """Amplify each concept where it already is, and keep every other word out of there."""
    valid = is_valid(logits, settings.alpha_low, settings.alpha_high, settings.percentile)
    kept = (valid | (not settings.validation))[..., None, None]
    masks = _separate(logits.sigmoid() * kept, settings)
    concepts, others = torch.ones_like(masks), torch.ones_like(masks[:, :1])
    if settings.concept_mask:
        concepts = augment(masks, gamma, settings.beta_low, settings.beta_high)
    if settings.exclusive_mask:
        concepts, others = concepts * exclusive_masks(masks), free_space(masks)
    return Steering(masks, torch.cat([concepts.where(kept, 1), others], dim=1))


def _lagging_rule(logits: Tensor, gamma: float, settings: ControlSettings) -> Steering:
    """Push what is missing into the space that is free, and let go once it is there."""
    masks = _separate(logits.sigmoid(), settings)
    concepts, others = torch.ones_like(masks), torch.ones_like(masks[:, :1])
    if settings.concept_mask:
        concepts = concepts * lagging_boost(masks, gamma)
    if settings.exclusive_mask:
        concepts = concepts * exclusive_masks(masks)
    return Steering(masks, torch.cat([concepts, others], dim=1))


def _separate(masks: Tensor, settings: ControlSettings) -> Tensor:
    return eliminate_conflicts(masks) if settings.conflict_elimination else masks
