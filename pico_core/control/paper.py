"""From segmentations to referring masks: equations 5 to 10. Maps are [images, concepts, height, width]."""

import torch
from torch import Tensor

from ..picking.scores import brightest, intensity

PAPER_MAP_AREA = 352**2  # α_h is given for CLIPSeg's own output size
FOUND = 0.5  # the peak from which a mask counts as having found its concept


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


def overlap(masks: Tensor) -> Tensor:
    """Intersection over union of each two masks of an image. [images, concepts, concepts]."""
    held = (masks >= FOUND).flatten(2).float()
    shared, areas = held @ held.mT, held.sum(dim=-1, keepdim=True)
    return shared / (areas + areas.mT - shared).clamp(min=1)
