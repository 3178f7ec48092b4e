"""What careless erasing and pasting leave behind. Images are [size, size, 3] in 0..1."""

import math
import random
from collections.abc import Callable

import torch
from torch import Tensor

from .painting import paint, pixel_centres, silhouette
from .priors import random_ground
from .scenes import COLOURS, IMAGE_SIZE, Scene

# A patch that happens to match the ground is no defect. It must differ by this much, over this many pixels.
VISIBLE_CONTRAST, VISIBLE_AREA = 0.1, 200


def _offsets(rng: random.Random) -> tuple[Tensor, Tensor]:
    """Of each pixel from a random point: across and down."""
    axis = pixel_centres(IMAGE_SIZE)
    return axis - rng.uniform(0.15, 0.85), axis[:, None] - rng.uniform(0.15, 0.85)


def seam(rng: random.Random, scene: Scene) -> Tensor:
    """A box, or one whole side, has another picture's ground."""
    x, y = _offsets(rng)
    box = (x.abs() < rng.uniform(0.12, 0.3)) & (y.abs() < rng.uniform(0.12, 0.3))
    region = box if rng.random() < 0.7 else (x > 0).expand_as(box)
    return paint(scene._replace(ground=random_ground(rng))).where(region[..., None], paint(scene))


def hole(rng: random.Random, scene: Scene) -> Tensor:
    """A disc of the ground is flat, in the ground's mean colour or in black."""
    ground = paint(scene._replace(things=[]))
    fill = ground.mean(dim=(0, 1)) * rng.choice([1, 1, 0])
    disc = torch.hypot(*_offsets(rng)) < rng.uniform(0.1, 0.2)
    return paint(scene).lerp(fill, (disc * _bare(scene))[..., None])


def blot(rng: random.Random, scene: Scene) -> Tensor:
    """A lump of a thing's colour that is no shape."""
    x, y = _offsets(rng)
    angle = torch.atan2(y, x)
    lumps = sum(rng.uniform(0.15, 0.3) * torch.sin(k * angle + rng.uniform(0, math.tau)) for k in (2, 3, 5))
    inside = torch.hypot(x, y) < rng.uniform(0.07, 0.15) * (1 + lumps)
    colour = torch.tensor(rng.choice(list(COLOURS.values())))
    return paint(scene).lerp(colour, (inside * _bare(scene))[..., None])


def _bare(scene: Scene) -> Tensor:
    return (1 - torch.stack([silhouette(placed) for placed in scene.things]).sum(dim=0)).clamp(min=0)


type Defect = Callable[[random.Random, Scene], Tensor]
DEFECTS: dict[str, Defect] = {"seam": seam, "hole": hole, "blot": blot}


def plant(defect: Defect, rng: random.Random, scene: Scene) -> Tensor:
    """The scene with a defect that can be seen."""
    clean = paint(scene)
    while True:
        image = defect(rng, scene)
        if ((image - clean).norm(dim=-1) > VISIBLE_CONTRAST).sum() >= VISIBLE_AREA:
            return image
