"""Naming colours from pixels, in CIELAB. Pixels are [..., 3] of sRGB in 0..1."""

from collections.abc import Collection
from typing import NamedTuple

import torch
from kornia.color import lab_to_rgb, rgb_to_lab
from PIL import ImageColor
from torch import Tensor

type Range = tuple[float, float]


class Region(NamedTuple):
    lightness: Range
    chroma: Range
    hue: Range = (0, 360)  # in degrees, and below 0 to wrap round


VIVID = 140
# The eleven basic colour terms of English (Berlin and Kay). Neighbours overlap, as they do in speech.
REGIONS = {
    "black": [Region((0, 22), (0, 12))],
    "grey": [Region((22, 84), (0, 12))],
    "white": [Region((84, 100), (0, 12))],
    "red": [Region((12, 62), (38, VIVID), (14, 46)), Region((8, 35), (20, VIVID), (5, 42))],
    "orange": [Region((52, 85), (48, VIVID), (46, 80))],
    "brown": [Region((12, 58), (12, 62), (44, 92)), Region((58, 74), (14, 42), (52, 90))],
    "yellow": [Region((72, 100), (28, VIVID), (82, 108))],
    "green": [Region((10, 100), (12, VIVID), (108, 195)), Region((12, 72), (14, VIVID), (96, 108))],
    "blue": [
        Region((8, 100), (10, VIVID), (195, 294)),
        Region((5, 52), (20, VIVID), (294, 307)),
    ],
    "purple": [Region((8, 58), (14, VIVID), (308, 350)), Region((52, 84), (14, VIVID), (297, 330))],
    "pink": [Region((52, 95), (14, VIVID), (-30, 20)), Region((62, 95), (14, 52), (20, 46))],
}
NAMES = tuple(REGIONS)
NEUTRALS = ("black", "grey", "white")
# Other colour words, as the basic names that would pass for them. The first is the nearest.
SYNONYMS = {
    word: tuple(names.split())
    for words, names in {
        "azure bluish cerulean navy sapphire": "blue",
        "aqua cyan teal turquoise": "blue green",
        "indigo": "blue purple",
        "emerald greenish": "green",
        "chartreuse": "green yellow",
        "crimson reddish ruby scarlet": "red",
        "vermilion": "red orange",
        "burgundy maroon": "red purple brown",
        "fuchsia magenta": "pink purple",
        "pinkish": "pink",
        "coral": "pink orange red",
        "lavender lilac mauve violet": "purple pink blue",
        "yellowish": "yellow",
        "amber blond blonde gold golden ochre": "yellow orange brown",
        "auburn ginger": "orange brown red",
        "brownish brunette sepia": "brown",
        "beige khaki tan taupe": "brown yellow grey white",
        "cream ivory off-white whitish": "white yellow",
        "gray grayish": "grey",
        "silver silvery": "grey white",
    }.items()
    for word in words.split()
}
# A typical colour of each name.
FOCAL = {
    "black": "#1a1a1a", "grey": "#8a8a8a", "white": "#f0f0f0", "red": "#d92323", "orange": "#f58518",
    "brown": "#7a4a21", "yellow": "#f7dc23", "green": "#2aa834", "blue": "#2358e0", "purple": "#9630c8",
    "pink": "#fa8fbd",
}  # fmt: skip
LIGHTING = 10.0  # how far, in ΔE, light and shadow may carry a colour out of its region
LIGHTNESS_WEIGHT = 0.5  # Shading changes lightness most. Textile standards halve it too.


def basic_names(word: str) -> tuple[str, ...]:
    return (word,) if word in REGIONS else SYNONYMS.get(word, ())


def best_example(word: str) -> Tensor:
    return torch.tensor(ImageColor.getrgb(FOCAL[basic_names(word)[0]])) / 255


def to_lab(pixels: Tensor) -> Tensor:
    return rgb_to_lab(pixels.reshape(-1, 3).T[..., None])[..., 0].T.reshape(pixels.shape)


def to_rgb(lab: Tensor) -> Tensor:
    return lab_to_rgb(lab.reshape(-1, 3).T[..., None])[..., 0].T.reshape(lab.shape)


def distances(pixels: Tensor) -> Tensor:
    """From each pixel to each of NAMES: [..., names], and 0 inside that name's region."""
    lightness, a, b = to_lab(pixels).unbind(-1)
    chroma, hue = torch.hypot(a, b), torch.atan2(b, a).rad2deg()

    def to(region: Region) -> Tensor:
        low, high = region.hue
        turn = (((hue - (low + high) / 2 + 180) % 360 - 180).abs() - (high - low) / 2).clamp(min=0)
        gaps = (
            LIGHTNESS_WEIGHT * (lightness - lightness.clamp(*region.lightness)),
            chroma - chroma.clamp(*region.chroma),
            2 * chroma.clamp(min=region.chroma[0]) * (turn.deg2rad() / 2).sin(),
        )
        return torch.stack(gaps).square().sum(dim=0).sqrt()

    return torch.stack([torch.stack(list(map(to, own))).amin(dim=0) for own in REGIONS.values()], dim=-1)


def main_colour(pixels: Tensor) -> tuple[str, float]:
    """The name that fits most of the pixels, and their share."""
    counts = distances(pixels).argmin(dim=-1).flatten().bincount()
    return NAMES[int(counts.argmax())], float(counts.max() / counts.sum())


def share_of(word: str, pixels: Tensor, rivals: Collection[str] = ()) -> float:
    """The share of pixels that pass for a colour: near enough, and no nearer to another in the prompt."""
    away, own = distances(pixels), basic_names(word)
    others = {name for rival in rivals for name in basic_names(rival)}.difference(own)

    def nearest(names: Collection[str]) -> Tensor:
        return away[..., [NAMES.index(name) for name in names]].amin(dim=-1)

    allowed = nearest(others).clamp(max=LIGHTING) if others else LIGHTING
    return float((nearest(own) <= allowed).float().mean())
