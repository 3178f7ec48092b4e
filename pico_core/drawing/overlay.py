"""An image with its concepts' masks drawn on it."""

from collections.abc import Mapping

import torch
from PIL import Image
from scipy import ndimage
from torch import Tensor

from ..segmenting.maps import INSIDE
from .palette import concept_colour, write_tag

TINT = 0.2  # Faint, because the thing's own colour is what the user is checking.


def with_masks(image: Image.Image, masks: Tensor, labels: Mapping[int, str]) -> Image.Image:
    """Tints, outlines and labels each mask, [masks, height, width].

    `labels` has one entry a mask, in order, under its concept's index.
    """
    picture, side = image.copy(), max(image.size)
    size = max(side // 36, min(side // 13, 14), 8)  # of the letters
    tags: list[tuple[int, int, int]] = []
    for index, mask in zip(labels, masks, strict=True):
        held = mask >= INSIDE
        cover = torch.maximum(mask * TINT, _outline(held, max(side // 300, 2)))
        picture.paste(concept_colour(index), mask=Image.fromarray((cover * 255).round().byte().numpy()))
        if held.any():
            y, x = held.nonzero()[0].tolist()
            tags.append((x, _free_row(x, max(y - size, 0), tags, size, len(labels[index])), index))
    for x, y, index in tags:
        write_tag(picture, (x, y), labels[index], concept_colour(index), size)
    return picture


def _outline(held: Tensor, width: int) -> Tensor:
    return held & ~torch.from_numpy(ndimage.minimum_filter(held.numpy(), 2 * width + 1))


def _free_row(x: int, y: int, tags: list[tuple[int, int, int]], size: int, letters: int) -> int:
    """Masks that overlap begin at the same place, and their labels must not."""
    height = size + size // 4
    while any(
        abs(x - other_x) < letters * size and abs(y - other_y) < height for other_x, other_y, _ in tags
    ):
        y += height
    return y
