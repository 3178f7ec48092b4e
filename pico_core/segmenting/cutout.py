"""A thing cut out of an image, to paste into another place.

Images are [height, width, 3] in 0..1, and masks are [height, width].
"""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import torch
from scipy import ndimage
from scipy.spatial import KDTree
from torch import Tensor
from torch.nn import functional

from .colour import to_lab

SLACK = 0.15  # of a thing's size: how far its true outline may lie from the segmenter's
SAMPLES = 128  # of the inside's colours, and of the outside's


class Cutout(NamedTuple):
    pixels: Tensor  # [height, width, 3]
    mask: Tensor  # [height, width]
    centre: tuple[float, float]  # where it stood, across and down, in shares of the image

    @classmethod
    def of(cls, image: Tensor, rough_mask: Tensor, ignored: Tensor | None = None) -> Self:
        mask = matte(image, rough_mask, ignored)
        rows, columns = box = window(mask)
        centre = (
            (columns.start + columns.stop) / 2 / mask.shape[1],
            (rows.start + rows.stop) / 2 / mask.shape[0],
        )
        return cls(image[box].clone(), mask[box], centre)

    def pasted_on(self, image: Tensor) -> tuple[Tensor, Tensor]:
        """A new image, and the thing's mask in it. The thing is moved inside if need be."""
        size = image.shape[:2]
        ends = zip(self.centre[::-1], self.mask.shape, size, strict=True)
        starts = [min(max(round(centre * whole - own / 2), 0), whole - own) for centre, own, whole in ends]
        box = tuple(slice(start, start + own) for start, own in zip(starts, self.mask.shape, strict=True))
        result, mask = image.clone(), torch.zeros(size, dtype=torch.bool)
        result[box], mask[box] = self.pixels.where(self.mask[..., None], image[box]), self.mask
        return result, mask

    def scaled(self, scale: float) -> Self:
        size = tuple(max(round(side * scale), 1) for side in self.mask.shape)
        pixels = functional.interpolate(
            self.pixels.movedim(-1, 0)[None], size, mode="bilinear", antialias=True
        )
        return self._replace(pixels=pixels[0].movedim(0, -1), mask=resized(self.mask, size))


def resized(mask: Tensor, size: Sequence[int]) -> Tensor:
    return functional.interpolate(mask[None, None].float(), tuple(size), mode="bilinear")[0, 0] > 0.5


def distance_from(mask: Tensor) -> Tensor:
    """In pixels, and 0 inside."""
    return torch.from_numpy(ndimage.distance_transform_edt(~mask.numpy())).float()


def window(mask: Tensor, share: float = 0) -> tuple[slice, ...]:
    """The rows and columns that hold a mask, with a margin of a share of its size."""
    margin = math.ceil(share * float(mask.sum()) ** 0.5) + (share > 0)
    ends = (mask.any(dim=dim).nonzero() for dim in (1, 0))
    return tuple(slice(max(int(each[0]) - margin, 0), int(each[-1]) + 1 + margin) for each in ends)


def some_of(image: Tensor, mask: Tensor, count: int) -> Tensor:
    """Pixels from all over a mask: at least `count` if it has them, and under twice that."""
    rows, columns = mask.nonzero()[:: max(int(mask.sum()) // count, 1)].T
    return image[rows, columns]


def grown(mask: Tensor, share: float = SLACK) -> Tensor:
    """By a share of its own size."""
    larger = mask.clone()
    if mask.any():
        near = window(mask, share)
        larger[near] = distance_from(mask[near]) <= share * mask.sum() ** 0.5
    return larger


def matte(image: Tensor, mask: Tensor, ignored: Tensor | None = None) -> Tensor:
    """A tighter mask. Near the outline, each pixel goes with the inside or the outside, by its colour.

    `ignored` masks other things, which may have its colour. Both masks may be of any size.
    """
    tight = resized(mask, image.shape[:2])
    if tight.any():
        near = window(tight, 2 * SLACK)
        others = None if ignored is None else resized(ignored, tight.shape)[near]
        tight[near] = _matte(image[near], tight[near], others)
    return tight


def _matte(image: Tensor, mask: Tensor, ignored: Tensor | None) -> Tensor:
    slack, depth, away = SLACK * mask.sum() ** 0.5, distance_from(~mask), distance_from(mask)
    inside, outside = depth > min(2 * slack, depth.max() / 2), (away > slack) & (away <= 2 * slack)
    if ignored is not None:
        outside, away = outside & ~ignored, away.masked_fill(ignored & ~mask, torch.inf)
    if not outside.any():
        return mask
    doubtful = ~inside & (away <= slack)
    colours = to_lab(image[doubtful])
    to_inside, to_outside = (
        KDTree(to_lab(some_of(image, known, SAMPLES))).query(colours)[0] for known in (inside, outside)
    )
    tight = inside.masked_scatter(doubtful, torch.from_numpy(to_inside < to_outside))
    return torch.from_numpy(ndimage.binary_fill_holes(ndimage.binary_propagation(inside, mask=tight)))
