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
from .method import ControlMethod, Hints, Observation, Steering, spread

RESTING_BOOST = 2.0  # for a concept that does not lag, so that a boosted rival does not crowd it out
GRID = 16  # A neighbourhood is smooth, so it is worked out coarsely.


@dataclass(frozen=True, kw_only=True)
class BalancedControl(ControlMethod):
    name = "balanced"
    segments_noisy_latent = False  # The predicted clean image shows the layout far earlier.
    allows_tiny_decoder = True
    heeds_the_check = True

    gamma: float = 8.0
    joint_gamma: float = 4.0  # In joint attention, a higher one malforms objects and finds no more.
    end_percent: float = 0.65
    updates: int = 7

    def update_sigmas(self, window: Sequence[float]) -> list[float]:
        return spread(window[1:], self.updates)  # Nothing has been predicted before the first step.

    def smoothed(self, earlier: Observation, latest: Observation) -> Observation:
        """Steering by the latest masks alone makes two concepts take turns at crowding each other out."""
        return Observation(*((before + now) / 2 for before, now in zip(earlier, latest, strict=True)))

    def for_joint_attention(self) -> ControlMethod:
        return replace(self, gamma=self.joint_gamma)

    def rule(self, seen: Observation, hints: Hints) -> Steering:
        """Keep each concept's words near its place, push those that lag, and let go once nothing is wrong."""
        masks, painted, rivals = hints.masks(seen.logits), hints.is_painted, hints.rivals
        shortfalls = seen.shortfalls.masked_fill(painted, 0)
        # Eyes or a table may be too small or too vague for the segmenter, so only subjects are pushed.
        is_subject = torch.tensor([kind is Kind.SUBJECT for kind in hints.kinds])
        free = unclaimed(masks, rivals)
        weights = free if self.exclusive_mask else torch.ones_like(masks)
        if self.concept_mask:
            resting = min(RESTING_BOOST, self.gamma)
            behind = lag(shortfalls, rivals) * is_subject
            place = masks.where(painted[:, None, None], neighbourhood(masks * free))
            weights = weights * place * (resting + (self.gamma - resting) * behind)[..., None, None]
        acting = shortfalls.amax(dim=1, keepdim=True) * (is_subject | (intensity(masks) >= INSIDE))
        weights = 1 + (weights - 1) * acting.masked_fill(painted, 1)[..., None, None]
        return Steering(masks, torch.cat([weights, torch.ones_like(masks[:, :1])], dim=1))


def lag(shortfalls: Tensor, rivals: Tensor) -> Tensor:
    """How far each concept is behind the best of its rivals, from 0 to 1. [images, concepts]."""
    return shortfalls - shortfalls[:, None].where(rivals, torch.inf).amin(dim=-1)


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
