"""Our own control, which pushes the concepts that lag.

Maps are [images, concepts, height, width]. `rivals` is [concepts, concepts], true for two that compete.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor
from torch.nn import functional

from ..concepts import Kind
from ..segmenting.maps import INSIDE, intensity
from .method import ControlMethod, Hints, Steering, spread

RESTING_BOOST = 2.0  # for a concept that does not lag, so that a boosted rival does not crowd it out
GRID = 16  # A neighbourhood is smooth, so it is worked out coarsely.
FAINTEST = 0.05  # A mask that peaks lower may be the segmenter's own noise.
PATIENCE = 32  # With it, the control is at half strength when the faintest peak is 0.98.


@dataclass(frozen=True, kw_only=True)
class BalancedControl(ControlMethod):
    name = "balanced"
    segments_noisy_latent = False  # The predicted clean image shows the layout far earlier.
    allows_tiny_decoder = True

    gamma: float = 8.0
    joint_gamma: float = 4.0  # In joint attention, a higher one malforms objects and finds no more.
    end_percent: float = 0.65
    updates: int = 7

    def update_sigmas(self, window: Sequence[float]) -> list[float]:
        return spread(window[1:], self.updates)  # Nothing has been predicted before the first step.

    def smoothed(self, earlier: Tensor, latest: Tensor) -> Tensor:
        """Steering by the latest masks alone makes two concepts take turns at crowding each other out."""
        return (earlier + latest) / 2

    def for_joint_attention(self) -> ControlMethod:
        return replace(self, gamma=self.joint_gamma)

    def after_preview(self, peaks: Sequence[float]) -> ControlMethod:
        """If the preview plainly showed every concept, steering can only spoil the image."""
        return replace(self, strength=self.strength * float(need(torch.tensor([peaks]).nan_to_num())))

    def rule(self, logits: Tensor, hints: Hints) -> Steering:
        """Keep each concept's words near its place, push those that lag, and let go once all are there."""
        masks, painted, rivals = hints.masks(logits), hints.is_painted, hints.rivals
        peaks = intensity(masks)
        # Eyes or a table may be too small or too vague for the segmenter, so only subjects are pushed.
        is_subject = torch.tensor([kind is Kind.SUBJECT for kind in hints.kinds])
        free = unclaimed(masks, rivals)
        weights = free if self.exclusive_mask else torch.ones_like(masks)
        if self.concept_mask:
            resting = min(RESTING_BOOST, self.gamma)
            behind = lag(logits, rivals & ~painted).where(is_subject & ~painted, 0)
            place = masks.where(painted[:, None, None], neighbourhood(masks * free))
            weights = weights * place * (resting + (self.gamma - resting) * behind)[..., None, None]
        segmented = peaks.masked_fill(painted, 0)
        acting = trust(segmented) * need(segmented) * (is_subject | (peaks >= INSIDE))
        weights = 1 + (weights - 1) * acting.masked_fill(painted, 1)[..., None, None]
        return Steering(masks, torch.cat([weights, torch.ones_like(masks[:, :1])], dim=1))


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
    blurred = functional.avg_pool2d(coarse, GRID // 2 + 1, stride=1, padding=GRID // 4)
    blurred = blurred / intensity(blurred).clamp(min=torch.finfo().tiny)[..., None, None]
    return functional.interpolate(blurred, masks.shape[-2:], mode="bilinear")


def trust(peaks: Tensor) -> Tensor:
    """How far to act on an update: not at all when nothing was seen. [images, concepts] gives [images, 1]."""
    return (peaks.amax(dim=1, keepdim=True) / FAINTEST).clamp(max=1)


def need(peaks: Tensor) -> Tensor:
    """Falls to 0 once even the faintest concept is plainly there. [images, concepts] gives [images, 1]."""
    return 1 - peaks.amin(dim=1, keepdim=True) ** PATIENCE
