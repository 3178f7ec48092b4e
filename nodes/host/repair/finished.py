"""Repairing an image that comes as pixels."""

import comfy.utils
import torch
from torch import Tensor

from ....pico_core.auto.policy import Outcome
from ....pico_core.segmenting.cutout import distance_from, resized

MOST_PIXELS = 1536**2  # Few models draw well above this, so a larger image is repaired at this size.
MULTIPLE = 16  # Every VAE's cells divide it.
FEATHER = 0.01  # of the image's side


def working_copy(image: Tensor) -> Tensor:
    """[height, width, 3], at a size that the model can sample."""
    height, width = image.shape[:2]
    scale = min((MOST_PIXELS / (height * width)) ** 0.5, 1)
    size = [max(round(side * scale / MULTIPLE), 1) * MULTIPLE for side in (height, width)]
    return _scaled(image[..., :3].cpu().float(), *size)


def composited(image: Tensor, outcome: Outcome) -> tuple[Tensor, Tensor]:
    """The given image with the repaired parts blended in, and their mask. Every other pixel is as it was."""
    changes = [attempt.changed for attempt in outcome.kept if attempt.changed is not None]
    if not changes:
        return image, torch.zeros(image.shape[:2])
    changed = resized(torch.stack(changes).any(dim=0), image.shape[:2])
    mask = (1 - distance_from(changed) / (FEATHER * max(changed.shape))).clamp(min=0)
    result = image.cpu().clone()
    result[..., :3] = result[..., :3].lerp(
        _scaled(outcome.best.image, *changed.shape).to(result), mask[..., None].to(result)
    )
    return result.to(image), mask


def _scaled(image: Tensor, height: int, width: int) -> Tensor:
    if image.shape[:2] == (height, width):
        return image
    scaled = comfy.utils.common_upscale(image.movedim(-1, 0)[None], width, height, "lanczos", "disabled")
    return scaled[0].movedim(0, -1)
