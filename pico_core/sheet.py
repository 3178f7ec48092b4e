"""The contact sheet: the ranked previews in one image."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from PIL import Image, ImageDraw, ImageFont
from torch import Tensor

from .pictures import THUMBNAIL_SIDE
from .search import Scored

MAX_TILES = 40
COLUMNS = 5
MARGIN = 8
LINE = 18
BACKGROUND, TEXT, FAINT, CHOSEN = "#202124", "#f1f3f4", "#4a4d52", "#f0e442"
# Okabe and Ito's colours, which colour-blind eyes can tell apart, and a grey.
CONCEPT_COLOURS = ("#e69f00", "#56b4e9", "#009e73", "#cc79a7", "#d55e00", "#0072b2", "#f0e442", "#999999")


def contact_sheet(ranked: Sequence[Scored], names: Sequence[str], wanted: int) -> Tensor:
    """Best first, with the chosen framed and a bar for each concept: [1, height, width, 3]."""
    tiles = [_tile(rank, entry, rank <= wanted) for rank, entry in enumerate(ranked[:MAX_TILES], 1)]
    width, height = tiles[0].size
    legend = LINE * len(names) + MARGIN
    columns = min(len(tiles), COLUMNS)
    sheet = Image.new("RGB", (columns * width, legend + math.ceil(len(tiles) / columns) * height), BACKGROUND)
    for index, name in enumerate(names):
        _write(sheet, MARGIN + index * LINE, f"{index + 1}  {name}", concept_colour(index))
    for index, tile in enumerate(tiles):
        sheet.paste(tile, (index % columns * width, legend + index // columns * height))
    return torch.from_numpy(np.array(sheet))[None] / 255


def concept_colour(index: int) -> str:
    return CONCEPT_COLOURS[index % len(CONCEPT_COLOURS)]


def _tile(rank: int, entry: Scored, chosen: bool) -> Image.Image:
    picture = Image.fromarray(entry.thumbnail.numpy())
    top = MARGIN + picture.height + 4
    size = THUMBNAIL_SIDE + 2 * MARGIN, top + LINE + MARGIN * (len(entry.peaks) + 1)
    tile = Image.new("RGB", size, BACKGROUND)
    tile.paste(picture, ((tile.width - picture.width) // 2, MARGIN))
    _write(tile, top, f"#{rank}  seed {entry.seed}", CHOSEN if chosen else TEXT)
    draw = ImageDraw.Draw(tile)
    for index, peak in enumerate(np.nan_to_num(entry.peaks)):
        y = top + LINE + index * MARGIN
        for share, colour in ((1, FAINT), (peak, concept_colour(index))):
            draw.rectangle((MARGIN, y, MARGIN + share * THUMBNAIL_SIDE, y + MARGIN - 3), colour)
    if chosen:
        draw.rectangle((2, 2, tile.width - 3, tile.height - 3), outline=CHOSEN, width=2)
    return tile


def _write(image: Image.Image, y: int, text: str, colour: str) -> None:
    ImageDraw.Draw(image).text((MARGIN, y), text, colour, ImageFont.load_default(14))
