"""A picture of several prompts, each rendered in several ways."""

import math
import textwrap
from collections.abc import Mapping
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

COLUMNS = 4
SIDES = (160, 384)  # the least and the most that an image is shown at
GAP = 16
LINE = 24
MARKS = {True: (": right", "#0072b2"), False: (": wrong", "#d55e00"), None: ("", "#202124")}


class Cell(NamedTuple):
    image: Image.Image
    right: bool | None  # None when nothing judged it


def comparison_picture(title: str, rows: Mapping[str, Mapping[str, Cell]]) -> Image.Image:
    panels = [_panel(prompt, cells) for prompt, cells in rows.items()]
    width, height = panels[0].width + GAP, panels[0].height + GAP // 2
    top = 2 * LINE + GAP // 2
    picture = Image.new(
        "RGB", (GAP + COLUMNS * width, top + math.ceil(len(panels) / COLUMNS) * height), "white"
    )
    ImageDraw.Draw(picture).text((GAP, GAP), title, "#202124", ImageFont.load_default(LINE))
    for index, panel in enumerate(panels):
        picture.paste(panel, (GAP + index % COLUMNS * width, top + index // COLUMNS * height))
    return picture


def _panel(prompt: str, cells: Mapping[str, Cell]) -> Image.Image:
    side = min(max(next(iter(cells.values())).image.width, SIDES[0]), SIDES[1])
    panel = Image.new("RGB", (len(cells) * (side + 2), side + 3 * LINE), "white")
    draw, font = ImageDraw.Draw(panel), ImageFont.load_default(16)
    draw.text((0, 2 * LINE - 4), textwrap.fill(prompt, panel.width // 8), "#202124", font, anchor="ld")
    for index, (name, cell) in enumerate(cells.items()):
        left = index * (side + 2)
        panel.paste(cell.image.resize((side, side), Image.Resampling.LANCZOS), (left, 2 * LINE))
        verdict, colour = MARKS[cell.right]
        draw.text((left, 2 * LINE + side + 2), name + verdict, colour, font)
    return panel
