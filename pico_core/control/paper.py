"""The paper's control: equations 5 to 13. Maps are [images, concepts, height, width]."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from ..segmenting.maps import brightest, intensity
from .method import ControlMethod, Hints, Observation, Steering, spread

PAPER_MAP_AREA = 352**2  # α_h is given for CLIPSeg's own output size


@dataclass(frozen=True, kw_only=True)
class PaperControl(ControlMethod):
    name = "paper"
    segments_noisy_latent = True
    allows_tiny_decoder = False
    heeds_the_check = False

    gamma: float = 15.0
    end_percent: float = 0.5
    updates: int | None = None  # None: before every step
    conflict_elimination: bool = True
    validation: bool = True
    percentile: float = 90.0
    alpha_low: float = 0.7
    alpha_high: float = 1500.0
    beta_low: float = 0.5
    beta_high: float = 0.7

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.beta_low > self.beta_high:
            raise ValueError(
                f"beta_low ({self.beta_low:g}) must not be above beta_high ({self.beta_high:g})."
            )

    def update_sigmas(self, window: Sequence[float]) -> list[float]:
        return spread(window, self.updates or len(window))

    def rule(self, seen: Observation, hints: Hints) -> Steering:
        """Amplify each concept where it already is, and keep every other word out of there."""
        valid = is_valid(seen.logits, self.alpha_low, self.alpha_high, self.percentile)
        kept = (valid | hints.is_painted | (not self.validation))[..., None, None]
        masks = hints.masks(seen.logits) * kept
        if self.conflict_elimination:
            masks = eliminate_conflicts(masks)
        concepts, others = torch.ones_like(masks), torch.ones_like(masks[:, :1])
        if self.concept_mask:
            concepts = augment(masks, self.gamma, self.beta_low, self.beta_high)
        if self.exclusive_mask:
            concepts, others = concepts * exclusive_masks(masks), free_space(masks)
        return Steering(masks, torch.cat([concepts.where(kept, 1), others], dim=1))


def dispersion(maps: Tensor, percentile: float) -> Tensor:
    """Eq. 5 and 6: σx·σy of the brightest pixels' positions, as if the map were 352×352."""
    chosen = brightest(maps, percentile).float()
    area = maps.shape[-2] * maps.shape[-1]
    return _deviation(chosen.sum(dim=-2)) * _deviation(chosen.sum(dim=-1)) * PAPER_MAP_AREA / area


def _deviation(histogram: Tensor) -> Tensor:
    positions = torch.arange(histogram.shape[-1])
    shares = histogram / histogram.sum(dim=-1, keepdim=True)
    mean = (shares * positions).sum(dim=-1, keepdim=True)
    return (shares * (positions - mean) ** 2).sum(dim=-1).sqrt()


def is_valid(logits: Tensor, alpha_low: float, alpha_high: float, percentile: float) -> Tensor:
    """Eq. 7: a segmentation is discarded when it is both faint and scattered."""
    return ~((intensity(logits) < alpha_low) & (dispersion(logits, percentile) > alpha_high))


def eliminate_conflicts(masks: Tensor) -> Tensor:
    """Eq. 8 and 9: each pixel stays only in the mask that is highest there."""
    highest, owner = masks.max(dim=1, keepdim=True)
    return torch.zeros_like(masks).scatter(1, owner, highest)


def augment(masks: Tensor, gamma: float, beta_low: float, beta_high: float) -> Tensor:
    """Eq. 10: amplify from β_h up, suppress from β_l down, and leave the middle."""
    return torch.where(
        masks >= beta_high, masks * gamma, torch.where(masks <= beta_low, masks / gamma, masks)
    )


def exclusive_masks(masks: Tensor) -> Tensor:
    """Eq. 12: for each concept, the space that no other concept holds."""
    own = torch.eye(masks.shape[1], dtype=torch.bool)[..., None, None]
    return torch.stack([free_space(masks.masked_fill(row, 0))[:, 0] for row in own], dim=1)


def free_space(masks: Tensor) -> Tensor:
    """Eq. 13: the space that no concept holds, for the prompt's other words. [images, 1, height, width]."""
    return (1 - masks).prod(dim=1, keepdim=True)
