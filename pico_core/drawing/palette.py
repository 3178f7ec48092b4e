"""The colours and lettering of everything that the pack draws."""

from functools import lru_cache

import numpy as np
import torch
from PIL import Image, ImageDraw, ImageFont
from torch import Tensor

MARGIN = 8
LINE = 22
BACKGROUND, TEXT, FAINT = "#202124", "#f1f3f4", "#4a4d52"
# Okabe and Ito's colours, which colour-blind eyes can tell apart, and a grey.
CONCEPT_COLOURS = ("#e69f00", "#56b4e9", "#009e73", "#cc79a7", "#f0e442", "#d55e00", "#999999", "#0072b2")


def concept_colour(index: int) -> str:
    return CONCEPT_COLOURS[index % len(CONCEPT_COLOURS)]


def concept_label(index: int, name: str) -> str:
    """The number tells concepts apart where colour cannot."""
    return f"{index + 1}: {name}"


@lru_cache
def font(size: int = 16) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def write(image: Image.Image, position: tuple[int, int], text: str, size: int = 16) -> None:
    ImageDraw.Draw(image).text(position, text, TEXT, font(size))


def write_tag(image: Image.Image, position: tuple[int, int], text: str, colour: str, size: int = 16) -> None:
    """Black text on a colour, moved inside the image if need be."""
    width, height = round(font(size).getlength(text)) + size // 2, size + size // 4
    x, y = max(min(position[0], image.width - width), 0), max(min(position[1], image.height - height), 0)
    draw = ImageDraw.Draw(image)
    draw.rectangle((x, y, x + width, y + height), colour)
    draw.text((x + size // 4, y), text, "black", font(size))


def as_picture(image: Tensor) -> Image.Image:
    """From [height, width, channels] in 0..1."""
    pixels = image[..., :3].cpu().nan_to_num().clamp_(0, 1).mul_(255).round_().byte()
    return Image.fromarray(pixels.expand(-1, -1, 3).numpy())


def as_batch(image: Image.Image) -> Tensor:
    """[1, height, width, 3] in 0..1."""
    return torch.from_numpy(np.array(image))[None] / 255
