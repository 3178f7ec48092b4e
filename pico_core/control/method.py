"""Referring mask control: when to look at the image, and how to weight attention after each look."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from ..concepts import Kind
from ..method import Method
from ..picking.scores import intensity
from .balanced import lag, need, neighbourhood, trust, unclaimed
from .paper import FOUND, augment, eliminate_conflicts, is_valid
from .rivalry import rivals_among
from .weights import exclusive_masks, free_space

DEFAULT_GAMMA = {Method.BALANCED: 8.0, Method.PAPER: 15.0}
JOINT_GAMMA = 4.0  # In joint attention, a higher one malforms objects and finds no more.
DEFAULT_END = {Method.BALANCED: 0.65, Method.PAPER: 0.5}
BALANCED_LOOKS = 7
RESTING_BOOST = 2.0  # for a concept that does not lag, so that a boosted rival does not crowd it out


@dataclass(frozen=True)
class ControlSettings:
    """Where end_percent, gamma or looks is 0, the method's own value is used."""

    method: Method = Method.BALANCED
    strength: float = 1.0
    start_percent: float = 0.0
    end_percent: float = 0.0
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
        start, end = self.window
        if start >= end:
            raise ValueError(
                f"start_percent ({start:g}) must be below end_percent ({end:g}). "
                "To turn the control off, set strength to 0."
            )
        if self.beta_low > self.beta_high:
            raise ValueError(
                f"beta_low ({self.beta_low:g}) must not be above beta_high ({self.beta_high:g})."
            )
        if 0 < self.gamma < 1:
            raise ValueError(f"gamma ({self.gamma:g}) must be 1 or more, or 0 for the method's own value.")

    @property
    def window(self) -> tuple[float, float]:
        return self.start_percent, self.end_percent or DEFAULT_END[self.method]

    @property
    def boost(self) -> float:
        return self.gamma or DEFAULT_GAMMA[self.method]

    @property
    def looks_at_noisy_latent(self) -> bool:
        """The paper segments z_t. The predicted clean image shows the layout far earlier."""
        return self.method == Method.PAPER


@dataclass(frozen=True, eq=False)
class Cast:
    """What the rules know of the concepts beforehand."""

    kinds: Sequence[Kind]
    painted: Mapping[int, Tensor] = field(default_factory=dict)  # the user's own masks, by concept

    @property
    def is_painted(self) -> Tensor:
        return torch.tensor([index in self.painted for index in range(len(self.kinds))])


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


def remembered(earlier: Tensor | None, logits: Tensor, settings: ControlSettings) -> Tensor:
    """Steering by the latest look alone makes two concepts take turns at crowding each other out."""
    return logits if earlier is None or settings.method == Method.PAPER else (earlier + logits) / 2


def for_joint_attention(settings: ControlSettings) -> ControlSettings:
    if settings.method == Method.PAPER:
        return settings
    return replace(settings, gamma=settings.gamma or JOINT_GAMMA)


def eased(settings: ControlSettings, previewed: Sequence[float]) -> ControlSettings:
    """A preview is a look ahead. If it plainly showed every concept, steering can only spoil the image."""
    return replace(settings, strength=settings.strength * float(need(torch.tensor([previewed]).nan_to_num())))


def steer(logits: Tensor, cast: Cast, settings: ControlSettings) -> Steering:
    """From the segmenter's logits, [images, concepts, height, width], to attention weights."""
    rule = _paper_rule if settings.method == Method.PAPER else _lagging_rule
    masks, weights = rule(logits, cast, settings)
    return Steering(masks, 1 + settings.strength * (weights - 1))


def _paper_rule(logits: Tensor, cast: Cast, settings: ControlSettings) -> Steering:
    """Amplify each concept where it already is, and keep every other word out of there."""
    valid = is_valid(logits, settings.alpha_low, settings.alpha_high, settings.percentile)
    kept = (valid | cast.is_painted | (not settings.validation))[..., None, None]
    masks = _masks(logits, cast) * kept
    if settings.conflict_elimination:
        masks = eliminate_conflicts(masks)
    concepts, others = torch.ones_like(masks), torch.ones_like(masks[:, :1])
    if settings.concept_mask:
        concepts = augment(masks, settings.boost, settings.beta_low, settings.beta_high)
    if settings.exclusive_mask:
        concepts, others = concepts * exclusive_masks(masks), free_space(masks)
    return Steering(masks, torch.cat([concepts.where(kept, 1), others], dim=1))


def _lagging_rule(logits: Tensor, cast: Cast, settings: ControlSettings) -> Steering:
    """Keep each concept's words around its own place, push those that lag, and let go once all are there."""
    masks, painted = _masks(logits, cast), cast.is_painted
    rivals, peaks = rivals_among(cast.kinds), intensity(masks)
    # Eyes or a table may be too small or too vague for the segmenter, so only whole things are pushed.
    is_thing = torch.tensor([kind == Kind.SUBJECT for kind in cast.kinds])
    free = unclaimed(masks, rivals)
    weights = free if settings.exclusive_mask else torch.ones_like(masks)
    if settings.concept_mask:
        resting = min(RESTING_BOOST, settings.boost)
        behind = lag(logits, rivals & ~painted).where(is_thing & ~painted, 0)
        place = masks.where(painted[:, None, None], neighbourhood(masks * free))
        weights = weights * place * (resting + (settings.boost - resting) * behind)[..., None, None]
    segmented = peaks.masked_fill(painted, 0)
    acting = (trust(segmented) * need(segmented) * (is_thing | (peaks >= FOUND))).masked_fill(painted, 1)
    weights = 1 + (weights - 1) * acting[..., None, None]
    return Steering(masks, torch.cat([weights, torch.ones_like(masks[:, :1])], dim=1))


def _masks(logits: Tensor, cast: Cast) -> Tensor:
    masks = logits.sigmoid()
    for index, mask in cast.painted.items():
        masks[:, index] = functional.interpolate(mask[None, None], masks.shape[-2:], mode="area")[0]
    return masks


def nothing_seen(images: int, concepts: int, size: Sequence[int]) -> Tensor:
    """The logits to steer by until the first look."""
    return torch.full((images, concepts, *size), -50.0)
