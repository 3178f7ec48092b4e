"""An image with its concepts' masks drawn on it."""

from collections.abc import Mapping

import numpy as np
import torch
from PIL import Image, ImageColor
from torch import Tensor
from torch.nn import functional

from ..segmenting.maps import INSIDE
from .palette import concept_colour, write_tag

TINT = 0.2  # Faint, because the thing's own colour is what the user is checking.


def with_masks(image: Image.Image, masks: Tensor, labels: Mapping[int, str]) -> Image.Image:
    """Tints, outlines and labels each mask, [masks, height, width].

    `labels` has one entry a mask, in order, under its concept's index.
    """
    pixels, side = torch.from_numpy(np.array(image)).float(), max(image.size)
    size = max(side // 36, min(side // 13, 14), 8)  # of the letters
    tags: list[tuple[int, int, int]] = []
    for index, mask in zip(labels, masks, strict=True):
        held = mask >= INSIDE
        cover = torch.maximum(mask * TINT, _outline(held, max(side // 300, 2)))
        colour = torch.tensor(ImageColor.getrgb(concept_colour(index)), dtype=pixels.dtype)
        pixels = pixels.lerp(colour, cover[..., None])
        if held.any():
            y, x = held.nonzero()[0].tolist()
            tags.append((x, _free_row(x, max(y - size, 0), tags, size, len(labels[index])), index))
    picture = Image.fromarray(pixels.round().byte().numpy())
    for x, y, index in tags:
        write_tag(picture, (x, y), labels[index], concept_colour(index), size)
    return picture


def _outline(held: Tensor, width: int) -> Tensor:
    near_outside = functional.max_pool2d((~held).float()[None], 2 * width + 1, stride=1, padding=width)[0]
    return near_outside * held


def _free_row(x: int, y: int, tags: list[tuple[int, int, int]], size: int, letters: int) -> int:
    """Masks that overlap begin at the same place, and their labels must not."""
    height = size + size // 4
    while any(
        abs(x - other_x) < letters * size and abs(y - other_y) < height for other_x, other_y, _ in tags
    ):
        y += height
    return y
