"""The miniature's world: one to three coloured shapes on a dark ground, and their English names."""

import math
import random
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple

import torch
from torch import Tensor

IMAGE_SIZE = 128
MAX_OBJECTS = 3
RADII = (0.16, 0.21)  # as shares of the image's side
GROUND = (0.12, 0.12, 0.14)
COLOURS = {
    "red": (0.90, 0.15, 0.15),
    "green": (0.15, 0.75, 0.20),
    "blue": (0.15, 0.35, 0.95),
    "yellow": (0.95, 0.85, 0.15),
    "purple": (0.70, 0.20, 0.85),
    "white": (0.92, 0.92, 0.92),
}
# Roughly the signed distance to the outline, in radii: negative inside.
SHAPES: dict[str, Callable[[Tensor, Tensor], Tensor]] = {
    "circle": lambda x, y: torch.hypot(x, y) - 0.95,
    "square": lambda x, y: torch.maximum(x.abs(), y.abs()) - 0.9,
    "triangle": lambda x, y: torch.maximum(y - 1, (2 * x.abs() - y - 1) / math.sqrt(5)),
    "cross": lambda x, y: torch.maximum(
        torch.maximum(x.abs(), y.abs()) - 1, torch.minimum(x.abs(), y.abs()) - 0.36
    ),
}


class Thing(NamedTuple):
    colour: str
    shape: str

    def __str__(self) -> str:
        return f"{self.colour} {self.shape}"


class Placed(NamedTuple):
    """A thing with its centre and radius, as shares of the image's side."""

    thing: Thing
    x: float
    y: float
    radius: float


Scene = Sequence[Placed]


def random_things(rng: random.Random, count: int) -> list[Thing]:
    """Things that all differ in colour and in shape."""
    return list(map(Thing, rng.sample(list(COLOURS), count), rng.sample(list(SHAPES), count)))


def caption(things: Sequence[Thing]) -> str:
    *first, last = (f"a {thing}" for thing in things)
    return f"{', '.join(first)} and {last}" if first else last


def place(rng: random.Random, things: Sequence[Thing]) -> Scene:
    """Scatter things so that none touches another or the edge."""
    radii = [rng.uniform(*RADII) for _ in things]
    while True:
        scene = [
            Placed(thing, rng.uniform(r + 0.02, 0.98 - r), rng.uniform(r + 0.02, 0.98 - r), r)
            for thing, r in zip(things, radii, strict=True)
        ]
        if all(_apart(a, b) for a, b in combinations(scene, 2)):
            return scene


def _apart(a: Placed, b: Placed) -> bool:
    return max(abs(a.x - b.x), abs(a.y - b.y)) > a.radius + b.radius + 0.03


def silhouette(placed: Placed, size: int) -> Tensor:
    """How much of each pixel the shape covers: [size, size]."""
    axis = (torch.arange(size) + 0.5) / size
    x, y = (axis - placed.x) / placed.radius, (axis - placed.y) / placed.radius
    distance = SHAPES[placed.thing.shape](x[None, :], y[:, None]) * placed.radius * size
    return (0.5 - distance).clamp(0, 1)


def paint(scene: Scene, size: int = IMAGE_SIZE) -> Tensor:
    """The scene's image: [3, size, size] in 0..1."""
    image = torch.tensor(GROUND).view(3, 1, 1).expand(3, size, size)
    for placed in scene:
        image = image.lerp(torch.tensor(COLOURS[placed.thing.colour]).view(3, 1, 1), silhouette(placed, size))
    return image
