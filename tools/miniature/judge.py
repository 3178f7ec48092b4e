"""Reads an image's shapes from its pixels by template matching. Nothing here is learned."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from scipy import ndimage
from torch import Tensor

from ..verdict import Verdict
from .scenes import COLOURS, GROUND, IMAGE_SIZE, RADII, SHAPES, Placed, Thing, silhouette

MIN_OVERLAP = 0.8  # intersection over union with the best template
MIN_PURITY = 0.8  # share of a blot's pixels that have its main colour
SPECK = 100  # pixels; the smallest true shape has 800
MIN_RADIUS = 0.75 * RADII[0]


def judge(image: Tensor, named: Sequence[Thing]) -> Verdict:
    """`image` is [height, width, 3] in 0..1."""
    seen = Counter(read(image))
    return Verdict(
        named=len(named),
        right=sum(thing in seen for thing in named),
        malformed=seen[None],
        duplicates=sum(max(seen[thing] - 1, 0) for thing in named),
    )


def read(image: Tensor) -> list[Thing | None]:
    """One entry for each connected blot: the thing that it is, or None."""
    palette = torch.tensor([GROUND, *COLOURS.values()])
    nearest = (image[:, :, None].float() - palette).norm(dim=-1).argmin(dim=-1).numpy()
    labels, count = ndimage.label(nearest > 0)
    blots = [labels == label for label in range(1, count + 1)]
    return [_identify(blot, nearest) for blot in blots if blot.sum() > SPECK]


def _identify(blot: np.ndarray, nearest: np.ndarray) -> Thing | None:
    # The rim is left out, because it blends with the ground into other colours.
    inside = ndimage.binary_erosion(blot, iterations=2)
    votes = np.bincount(nearest[inside], minlength=len(COLOURS) + 1)[1:]
    overlaps = {shape: _overlap(blot, shape) for shape in SHAPES}
    shape = max(overlaps, key=overlaps.__getitem__)
    if overlaps[shape] < MIN_OVERLAP or votes.max() < MIN_PURITY * votes.sum():
        return None
    return Thing(list(COLOURS)[votes.argmax()], shape)


def _overlap(blot: np.ndarray, shape: str) -> float:
    """Intersection over union with the shape drawn at the blot's area and centre of mass."""
    area, drop = _unit_shape(shape)
    radius = float(np.sqrt(blot.sum() / area)) / IMAGE_SIZE
    if radius < MIN_RADIUS:
        return 0.0
    y, x = (np.array(ndimage.center_of_mass(blot)) + 0.5) / IMAGE_SIZE
    template = silhouette(Placed(Thing("", shape), x, y - drop * radius, radius), IMAGE_SIZE).numpy() > 0.5
    return float((blot & template).sum() / (blot | template).sum())


@cache
def _unit_shape(shape: str) -> tuple[float, float]:
    """A shape's area, and how far its centre of mass lies below its centre, at radius 1."""
    radius = 100
    covered = silhouette(Placed(Thing("", shape), 0.5, 0.5, 0.25), 4 * radius).numpy()
    return covered.sum() / radius**2, (ndimage.center_of_mass(covered)[0] + 0.5) / radius - 2
