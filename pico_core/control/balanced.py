"""The parts of the lagging rule, which `balanced` steers by.

Maps are [images, concepts, height, width]. `rivals` is [concepts, concepts], true for two that compete.
"""

import torch
from torch import Tensor
from torch.nn import functional

from ..picking.scores import intensity

GRID = 16  # A neighbourhood is smooth, so it is worked out coarsely.
FAINTEST = 0.05  # A mask that peaks lower may be the segmenter's own noise.
PATIENCE = 32  # With it, the control is at half strength when the faintest peak is 0.98.


def lag(logits: Tensor, rivals: Tensor) -> Tensor:
    """0 for the best seen among rivals, nearing 1 for one far behind it. [images, concepts].

    It compares odds, so it needs no threshold, and a segmenter that is timid or eager gives the same.
    """
    peaks = intensity(logits)
    best = peaks[:, None].where(rivals, -torch.inf).amax(dim=-1)
    return 1 - (peaks - best).exp()


def unclaimed(masks: Tensor, rivals: Tensor) -> Tensor:
    """For each concept, the space where no rival is seen better: a soft form of Eq. 8, 9 and 12."""
    leads = (
        (masks[:, own] - mask[:, None]).relu() for own, mask in zip(rivals, masks.unbind(1), strict=True)
    )
    return torch.stack([(1 - lead).prod(dim=1) for lead in leads], dim=1)


def neighbourhood(masks: Tensor) -> Tensor:
    """1 where a concept is likeliest, however faintly, and falling to 0 a quarter of the image away."""
    coarse = functional.adaptive_avg_pool2d(masks, GRID)
    spread = functional.avg_pool2d(coarse, GRID // 2 + 1, stride=1, padding=GRID // 4)
    spread = spread / intensity(spread).clamp(min=torch.finfo().tiny)[..., None, None]
    return functional.interpolate(spread, masks.shape[-2:], mode="bilinear")


def trust(peaks: Tensor) -> Tensor:
    """How far to act on a look: not at all when nothing was seen. [images, concepts] gives [images, 1]."""
    return (peaks.amax(dim=1, keepdim=True) / FAINTEST).clamp(max=1)


def need(peaks: Tensor) -> Tensor:
    """Falls to 0 once even the faintest concept is plainly there. [images, concepts] gives [images, 1]."""
    return 1 - peaks.amin(dim=1, keepdim=True) ** PATIENCE
