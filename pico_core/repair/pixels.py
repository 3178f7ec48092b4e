"""Rough edits to pixels, which the model then paints over.

Images are [height, width, 3] in 0..1, and masks are [height, width].
"""

import torch
from torch import Tensor
from torch.nn import functional

from ..segmenting.colour import best_example, to_lab, to_rgb
from ..segmenting.cutout import resized

LIKENESS = 30.0  # in ΔE: pixels this near a thing's main colour are recoloured with it
ONE_SIDED = 0.1  # the mismatch assumed of a line that runs out of the image


def filled(image: Tensor, holes: Tensor) -> Tensor:
    """Each hole is bridged across and downwards. The way that the picture's edges run counts most."""
    across, across_weight = _bridged(image, holes)
    down, down_weight = (each.transpose(0, 1) for each in _bridged(image.transpose(0, 1), holes.T))
    rest = image[~holes].mean(dim=0).nan_to_num(0.5)  # for a pixel with nothing known in its row or column
    blend = (across * across_weight + down * down_weight + rest) / (across_weight + down_weight + 1)
    return blend.where(holes[..., None], image)


def patched(image: Tensor, patch: Tensor, mask: Tensor) -> Tensor:
    """The patch and its mask are stretched over the image."""
    stretched = functional.interpolate(patch.movedim(-1, 0)[None], image.shape[:2], mode="bilinear")
    return stretched[0].movedim(0, -1).where(resized(mask, image.shape[:2])[..., None], image)


def _bridged(image: Tensor, holes: Tensor) -> tuple[Tensor, Tensor]:
    """Along each row, between the nearest known pixels, with a weight for how even that row is."""
    image, width = image.contiguous(), image.shape[1]
    columns = torch.arange(width).expand_as(holes)
    left = columns.masked_fill(holes, -1).cummax(dim=1).values
    right = columns.masked_fill(holes, width).flip(1).cummin(dim=1).values.flip(1)
    has_left, has_right = left >= 0, right < width
    first, last = (
        image.gather(1, ends.clamp(0, width - 1)[..., None].expand_as(image))
        for ends in (left.where(has_left, right), right.where(has_right, left))
    )
    mismatch = (first - last).norm(dim=-1).where(has_left & has_right, ONE_SIDED) + 1 / 255
    slopes = image.diff(dim=1).norm(dim=-1)[~(holes[:, 1:] | holes[:, :-1])]
    mismatch = mismatch * (slopes.mean().nan_to_num() + 1 / 2550)
    share = (columns - left) / (right - left).clamp(min=1)
    return first.lerp(last, share[..., None]), ((has_left | has_right) / mismatch**2)[..., None]


def recoloured(image: Tensor, mask: Tensor, colour: str) -> Tensor:
    """The thing's main colour moves to the wanted one. Its shading and its other colours stay."""
    lab = to_lab(image[mask])
    main = lab.median(dim=0).values
    target = to_lab(best_example(colour))
    likeness = (2 - (lab - main).norm(dim=-1, keepdim=True) / LIKENESS).clamp(0, 1)
    shaded = target + (lab - main) * torch.tensor([1.0, 0.0, 0.0])
    return image.index_put((mask,), to_rgb(lab.lerp(shaded, likeness)))
