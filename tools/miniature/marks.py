"""The marks that the miniature's two LoRAs give a thing, and reading them from pixels alone."""

import numpy as np
import torch
from torch import Tensor

from ..evaluation.geneval import Detection
from .painting import Scenes, paint_all, pixel_centres
from .scenes import IMAGE_SIZE, SHAPES

MARKS = {"high": -0.35, "low": 0.35}  # A dark dot lies this far below a thing's centre, in its radii.
DOT, INK = 0.27, 0.05  # its radius, and its shade
ROOMY = ("circle", "square")  # The other shapes are too narrow for it, and stay unmarked.
SMALLEST = 20  # pixels; the smallest true dot has 54
DARK = 0.75  # of the thing's own brightness
INNER = 0.75  # of its radius. Further out, its rim fades into the ground.
MIXED = "mixed"


def has_room(scenes: Scenes) -> Tensor:
    """[scenes, things]"""
    return torch.isin(scenes.shapes, scenes.shapes.new_tensor([list(SHAPES).index(name) for name in ROOMY]))


def paint_marked(scenes: Scenes, mark: str) -> Tensor:
    """[scenes, 3, size, size] in 0..1, with the mark on every thing that has room for it."""
    axis = pixel_centres(IMAGE_SIZE, scenes.places.device)
    x, y, radius = scenes.places[..., :3, None, None].unbind(-3)
    distance = torch.hypot(axis - x, axis[:, None] - y - MARKS[mark] * radius) - DOT * radius
    inked = (0.5 - distance * IMAGE_SIZE).clamp(0, 1) * has_room(scenes)[..., None, None]
    images = paint_all(scenes)
    return images.lerp(images.new_tensor(INK), inked.amax(dim=1, keepdim=True))


def read_mark(image: Tensor, thing: Detection) -> str | None:
    """Which mark a thing that the judge found bears: one of MARKS, MIXED, or None.

    Its dark pixels' centre is nearest to one dot's place or, with both dots or a blend, to the middle.
    """
    left, top, right, bottom = map(int, thing.box)
    brightness = image[top:bottom, left:right].float().cpu().numpy().max(axis=-1)
    extent = SHAPES[thing.label].half_height
    y, x = np.meshgrid(*(np.linspace(-extent, extent, side) for side in brightness.shape), indexing="ij")
    inner = np.hypot(x, y) < INNER
    dark = inner & (brightness < DARK * np.median(brightness[inner]))
    if dark.sum() < SMALLEST:
        return None
    places = MARKS | {MIXED: 0.0}
    return min(places, key=lambda mark: abs(places[mark] - y[dark].mean()))
