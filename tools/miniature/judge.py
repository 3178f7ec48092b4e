"""Judges a miniature's image from its pixels alone. Nothing here is learned."""

from collections.abc import Sequence

import numpy as np
from scipy import ndimage
from torch import Tensor

from ..evaluation.geneval import Detection, Reading, Requirement
from .ground import flaws
from .outlines import Outline, blots, outlines
from .scenes import COLOURS, GROUND_LIMIT

BRIGHT = GROUND_LIMIT + 0.06
OFF_COLOUR = 0.3  # the distance in RGB beyond which a blot has none of the colours
MARK = 0.2  # the share of a thing that a dark mark inside it may take
PALETTE = np.array(list(COLOURS.values()))


def judge(image: Tensor, requirements: Sequence[Requirement]) -> bool:
    return read(image).passes(requirements)


def read(image: Tensor) -> Reading:
    """`image` is [128, 128, 3] in 0..1."""
    pixels = image.float().cpu().numpy()
    covered = pixels.max(axis=-1) > BRIGHT
    nearest = _nearest_colours(pixels, covered)
    things, malformed = [], 0
    for index, colour in enumerate(COLOURS):
        for blot in blots(nearest == index):
            pure = np.linalg.norm(np.median(pixels[blot], axis=0) - PALETTE[index]) < OFF_COLOUR
            found = outlines(_with_its_mark(blot)) if pure else []
            malformed += not found
            for outline in found:
                things.append(_detection(outline, colour))
                covered |= outline.mask
    return Reading(things, malformed, flaws(pixels, covered))


def _nearest_colours(pixels: np.ndarray, covered: np.ndarray) -> np.ndarray:
    """Indices into the palette, and -1 for the ground."""
    nearest = np.linalg.norm(pixels[:, :, None] - PALETTE, axis=-1).argmin(axis=-1)
    # A rim blends with the ground into other colours, so it takes that of the closest inner pixel.
    distance, closest = ndimage.distance_transform_edt(~ndimage.binary_erosion(covered), return_indices=True)
    return np.where(covered, np.where(distance < 4, nearest[tuple(closest)], nearest), -1)


def _with_its_mark(blot: np.ndarray) -> np.ndarray:
    filled = ndimage.binary_fill_holes(blot)
    return filled if blot.sum() >= (1 - MARK) * filled.sum() else blot


def _detection(outline: Outline, colour: str) -> Detection:
    rows, columns = outline.mask.nonzero()
    box = int(columns.min()), int(rows.min()), int(columns.max()) + 1, int(rows.max()) + 1
    return Detection(outline.shape, frozenset([colour]), box)
