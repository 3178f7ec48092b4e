"""From bodies to the soft regions in which their LoRAs act. Both are [characters, height, width]."""

from collections.abc import Sequence

import torch
from scipy import ndimage
from torch import Tensor
from torch.nn import functional

from ..concepts import Side

MARGIN = 0.2  # of a body's size. Segmenters miss hair, hats and hems, and a body moves as it forms.
SOFTNESS = 0.01  # of the picture's size: how fast one character's region gives way to a neighbour's
FAR = 1e3


def resized(masks: Tensor, size: Sequence[int]) -> Tensor:
    """[..., height, width]. Shrinking takes means, so that nothing thin is lost."""
    flat = masks.float().reshape(-1, 1, *masks.shape[-2:])
    growing = size[0] > masks.shape[-2] and size[1] > masks.shape[-1]
    fitted = functional.interpolate(flat, tuple(size), mode="bilinear" if growing else "area")
    return fitted.reshape(*masks.shape[:-2], *size)


def distances(bodies: Tensor) -> Tensor:
    """From each pixel to each body, in units of the picture's size, and below 0 inside it."""
    size = bodies[0].numel() ** 0.5
    away = torch.full(bodies.shape, FAR)
    for own, body in zip(away, bodies.numpy(), strict=True):
        if body.any():
            signed = ndimage.distance_transform_edt(~body) - ndimage.distance_transform_edt(body)
            own.copy_(torch.from_numpy(signed / size))
    return away


def reach(bodies: Tensor) -> Tensor:
    """[characters]: how far beyond its body a LoRA acts in full. It fades out over as far again."""
    return MARGIN * bodies.float().mean(dim=(1, 2)).sqrt()


def regions_of(bodies: Tensor, expected: Tensor) -> Tensor:
    """A character with no body yet keeps what is free of the place where it is `expected`."""
    away, found = distances(bodies), bodies.flatten(1).any(dim=1)[:, None, None]
    near = (2 - away / reach(bodies).clamp(min=1 / FAR)[:, None, None]).clamp(0, 1)
    held = near * (-away / SOFTNESS).softmax(dim=0)
    claims = expected * ~found
    free = (1 - held.sum(dim=0)).clamp(min=0)
    return held.where(found, free * claims / claims.sum(dim=0).clamp(min=1 / len(bodies)))


def expected_regions(sides: Sequence[Side | None], size: Sequence[int]) -> Tensor:
    """Before anything can be seen: a stated side is the character's own, and the rest is shared."""
    down, across = (torch.linspace(-1, 1, length) for length in size)
    ramps = {Side.LEFT: -across, Side.RIGHT: across, Side.ABOVE: -down[:, None], Side.BELOW: down[:, None]}
    claims = torch.stack(
        [(0.5 + 2.5 * ramps[side]).clamp(0, 1).expand(*size) if side else torch.ones(*size) for side in sides]
    )
    return claims / claims.sum(dim=0).clamp(min=1)
