"""What the miniature's world is made of: coloured shapes on a ground. Lengths are shares of the side."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from ..evaluation.geneval import Box, Detection

type Rgb = tuple[float, ...]

IMAGE_SIZE = 128
MAX_THINGS = 5
GROUND_LIMIT = 0.5  # No channel of a ground is brighter, and some channel of every thing is.
COLOURS = {
    "red": (0.90, 0.15, 0.15),
    "green": (0.15, 0.75, 0.20),
    "blue": (0.15, 0.35, 0.95),
    "yellow": (0.95, 0.85, 0.15),
    "purple": (0.70, 0.20, 0.85),
    "white": (0.92, 0.92, 0.92),
}


class Shape(NamedTuple):
    distance: Callable[[Tensor, Tensor], Tensor]  # roughly to the outline, in radii: negative inside
    half_width: float = 1.0
    half_height: float = 1.0


def _bar(x: Tensor, y: Tensor) -> Tensor:
    return torch.maximum(x.abs() - 0.36, y.abs() - 1)


def _arrow(x: Tensor, y: Tensor) -> Tensor:
    head = torch.maximum(y - 0.1, (1.1 * x.abs() - y - 1) / math.hypot(1.1, 1))
    return head.minimum(_bar(x, y).maximum(-y - 0.2))


SHAPES = {
    "circle": Shape(lambda x, y: torch.hypot(x, y) - 0.95, 0.95, 0.95),
    "square": Shape(lambda x, y: torch.maximum(x.abs(), y.abs()) - 0.9, 0.9, 0.9),
    "triangle": Shape(lambda x, y: torch.maximum(y - 1, (2 * x.abs() - y - 1) / math.sqrt(5))),
    "cross": Shape(lambda x, y: _bar(x, y).minimum(_bar(y, x))),
    "diamond": Shape(lambda x, y: 0.8 * x.abs() + 0.6 * y.abs() - 0.69, 0.86, 1.15),
    "arrow": Shape(_arrow),
}


class Thing(NamedTuple):
    colour: str
    shape: str

    def __str__(self) -> str:
        return f"{self.colour} {self.shape}"


class Placed(NamedTuple):
    thing: Thing
    x: float
    y: float
    radius: float
    shade: float = 1.0  # multiplies the colour

    @property
    def box(self) -> Box:
        shape = SHAPES[self.thing.shape]
        across, down = shape.half_width * self.radius, shape.half_height * self.radius
        return self.x - across, self.y - down, self.x + across, self.y + down


class Ground(NamedTuple):
    """Two colours that alternate down the image, under a light that changes across it."""

    upper: Rgb
    lower: Rgb
    light: Rgb = (0.0, 0.0, 0.0)  # the right edge less the left
    horizon: float = 0.5  # where the upper colour turns into the lower
    band: float = 1.0  # the height of a stripe
    blend: float = 1.0  # the height over which the colours mix


class Scene(NamedTuple):
    things: Sequence[Placed]
    ground: Ground

    @property
    def detections(self) -> list[Detection]:
        """What a perfect judge would see."""
        return [Detection(p.thing.shape, frozenset([p.thing.colour]), p.box) for p in self.things]


def gap(one: Placed, other: Placed) -> float:
    """Between their boxes: 0 when they touch, and negative when they overlap."""
    a, b = one.box, other.box
    return max(a[0] - b[2], b[0] - a[2], a[1] - b[3], b[1] - a[3])
