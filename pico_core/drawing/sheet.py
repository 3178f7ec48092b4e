"""Sheets of small pictures under a legend: the ranked previews, and the masks over the steps."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw
from torch import Tensor

from ..picking.ranking import Scored
from .overlay import with_masks
from .palette import (
    BACKGROUND,
    FAINT,
    LINE,
    MARGIN,
    TEXT,
    as_batch,
    concept_colour,
    concept_label,
    font,
    write,
    write_tag,
)
from .thumbnails import THUMBNAIL_SIDE

MAX_TILES = 40
MAX_COLUMNS = 6
STEPS_SHOWN = 4
BAR = 12
TILE_WIDTH = THUMBNAIL_SIDE + 2 * MARGIN


class MaskUpdate(NamedTuple):
    """Thumbnails, in bytes, of what the segmenter was shown and of the masks that came of it."""

    step: int  # the number of steps done before it
    image: Tensor  # [height, width, 3]
    masks: Tensor  # [height, width, concepts]


def contact_sheet(ranked: Sequence[Scored], names: Sequence[str], rendered: Collection[int]) -> Tensor:
    """Best first, with the rendered seeds framed and a bar for each concept: [1, height, width, 3]."""
    tiles = [
        _seed_tile(rank, entry, entry.seed in rendered) for rank, entry in enumerate(ranked[:MAX_TILES], 1)
    ]
    rows = math.ceil(len(tiles) / MAX_COLUMNS)
    return _sheet(tiles, names, math.ceil(len(tiles) / rows))


def steps_sheet(runs: Sequence[Sequence[MaskUpdate]], names: Sequence[str]) -> Tensor:
    """For each image's run, a few of its mask updates from first to last: [1, height, width, 3]."""
    count = min(STEPS_SHOWN, *map(len, runs))
    tiles = [
        _update_tile(run[index], f"image {number}, " if len(runs) > 1 else "")
        for number, run in enumerate(runs, 1)
        for index in np.linspace(len(run) - 1, 0, count).round().astype(int)[::-1]
    ]
    return _sheet(tiles, names, count if len(runs) > 1 else min(count, 2))


def _sheet(tiles: Sequence[Image.Image], names: Sequence[str], columns: int) -> Tensor:
    legend, height = _legend(names, columns * TILE_WIDTH), tiles[0].height
    rows = math.ceil(len(tiles) / columns)
    sheet = Image.new("RGB", (legend.width, legend.height + rows * height), BACKGROUND)
    sheet.paste(legend)
    for index, tile in enumerate(tiles):
        sheet.paste(tile, (index % columns * TILE_WIDTH, legend.height + index // columns * height))
    return as_batch(sheet)


def _legend(names: Sequence[str], width: int) -> Image.Image:
    legend = Image.new("RGB", (width, MARGIN + (LINE + 2) * (len(names) + 1)), BACKGROUND)
    x = y = MARGIN
    for index, name in enumerate(names):
        label = concept_label(index, name)
        length = round(font().getlength(label)) + 2 * MARGIN
        if x > MARGIN and x + length > width:
            x, y = MARGIN, y + LINE + 2
        write_tag(legend, (x, y), label, concept_colour(index))
        x += length
    return legend.crop((0, 0, width, y + LINE if names else 0))


def _tile(picture: Image.Image, caption: str, spare: int = 0) -> Image.Image:
    tile = Image.new("RGB", (TILE_WIDTH, picture.height + LINE + spare + 2 * MARGIN), BACKGROUND)
    tile.paste(picture, ((TILE_WIDTH - picture.width) // 2, MARGIN))
    size = 16 if font().getlength(caption) <= THUMBNAIL_SIDE else 12  # A seed may have 20 digits.
    write(tile, (MARGIN, MARGIN + picture.height + 2), caption, size)
    return tile


def _seed_tile(rank: int, entry: Scored, chosen: bool) -> Image.Image:
    bars = BAR * len(entry.presence)
    tile = _tile(Image.fromarray(entry.thumbnail.numpy()), f"#{rank}  seed {entry.seed}", bars)
    draw = ImageDraw.Draw(tile)
    for index, presence in enumerate(np.nan_to_num(entry.presence)):
        y = tile.height - MARGIN - bars + index * BAR + 3
        for share, colour in ((1, FAINT), (presence, concept_colour(index))):
            draw.rectangle((MARGIN, y, MARGIN + share * THUMBNAIL_SIDE, y + BAR - 4), colour)
    if chosen:
        draw.rectangle((2, 2, tile.width - 3, tile.height - 3), outline=TEXT, width=3)
    return tile


def _update_tile(update: MaskUpdate, prefix: str) -> Image.Image:
    step, image, masks = update
    labels = {index: str(index + 1) for index in range(masks.shape[-1])}
    picture = with_masks(Image.fromarray(image.numpy()), masks.movedim(-1, 0) / 255, labels)
    return _tile(picture, f"{prefix}step {step}")
