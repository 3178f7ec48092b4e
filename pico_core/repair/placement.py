"""Where in an image a thing can go."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from ..segmenting.colour import to_lab
from ..segmenting.cutout import Cutout
from ..segmenting.segmenter import Box

GRID = 32
SCALES = (1.0, 0.85, 0.7, 0.55, 0.4)
LARGEST = 0.6  # of the image's side. A thing drawn alone often fills the frame.
SHRINKING = 4.0  # Halving a thing's size costs as much as moving it twice down the image.
COVERING = 4.0  # the cost of covering a strong edge
STRONG_EDGE = 40.0  # in ΔE per cell


class Place(NamedTuple):
    cost: float
    scale: float
    box: Box


def busyness(image: Tensor) -> Tensor:
    """[GRID, GRID] in 0..1: strong edges, which mark things that the prompt does not name."""
    lab = functional.adaptive_avg_pool2d(image.movedim(-1, 0), GRID).movedim(0, -1)
    energy = torch.stack(torch.gradient(to_lab(lab), dim=(0, 1))).square().sum(dim=(0, -1))
    return (energy / STRONG_EDGE**2).clamp(max=1)


def best_place(
    cutout: Cutout, image: Tensor, taken: Tensor, allowed: Callable[[Box], bool], towards: tuple[float, float]
) -> Place | None:
    """Clear of what is `taken`, over the calmest ground, and as near `towards` and as large as it can be."""
    blocked = functional.adaptive_max_pool2d(taken[None].float(), GRID)
    maps = torch.cat([blocked, busyness(image)[None]])
    size = cutout.mask.shape[1] / image.shape[1], cutout.mask.shape[0] / image.shape[0]
    fitting = min(LARGEST / max(size), 1)
    places = (place for scale in SCALES for place in _places(maps, size, fitting, scale, towards))
    return next((place for place in sorted(places) if allowed(place.box)), None)


def _places(
    maps: Tensor, size: tuple[float, float], fitting: float, scale: float, towards: tuple[float, float]
) -> Iterator[Place]:
    width, height = (side * fitting * scale for side in size)
    cells = [min(round(side * GRID) + 2, GRID) for side in (height, width)]  # with a gap all round
    blocked, busiest = functional.max_pool2d(maps, cells, stride=1).tolist()
    for row, column in product(range(len(blocked)), range(len(blocked[0]))):
        if not blocked[row][column]:
            x, y = (column + cells[1] / 2) / GRID, (row + cells[0] / 2) / GRID
            # Things stand on a ground, so a move up or down is the worse one.
            travel = abs(x - towards[0]) / 2 + abs(y - towards[1])
            cost = travel + SHRINKING * (1 - scale) + COVERING * busiest[row][column]
            yield Place(
                cost, fitting * scale, Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)
            )
