"""Random weights draw nothing that can be checked. Here every network runs, but its answer is scripted."""

from collections.abc import Sequence
from copy import copy
from itertools import chain, repeat
from typing import NamedTuple

import torch
from torch import Tensor

from ...pico_core.segmenting.colour import best_example
from ...pico_core.segmenting.heat_maps import HeatMaps
from ..evaluation.methods import auto
from ..harness.rig import Rig

PROMPT = "a blue apple left of two green vases"
RADIUS = 0.13
GRAIN = 0.03  # so that the panel's PNG files take as long to write as a photograph's


class Disc(NamedTuple):
    noun: str
    colour: str
    x: float
    y: float

    def mask(self, size: Sequence[int]) -> Tensor:
        down, across = (torch.linspace(0, 1, side) for side in size)
        return torch.hypot(across - self.x, down[:, None] - self.y) < RADIUS


APPLE = Disc("apple", "blue", 0.17, 0.5)
VASES = Disc("vases", "green", 0.55, 0.25), Disc("vases", "green", 0.55, 0.75)
FIRST_RENDERS: dict[str, Sequence[Disc]] = {
    "right": (APPLE, *VASES),
    "missing": VASES,
    "colour": (APPLE._replace(colour="red"), *VASES),
    "count": (APPLE, *VASES, Disc("vases", "green", 0.85, 0.5)),
    "position": (APPLE._replace(x=0.85), *VASES),
}


class Script:
    """The first render is one of FIRST_RENDERS, and every later one is right. This is also the segmenter."""

    def __init__(self, rig: Rig, case: str) -> None:
        self._rig, self._case = rig, case
        self.first, self.later = (_painted(FIRST_RENDERS[each], rig.size[::-1]) for each in (case, "right"))
        self.helper = getattr(rig.segmenter, "helper", None)

    def render(self) -> None:
        rig, vae, pictures = self._rig, copy(self._rig.vae), chain([self.first], repeat(self.later))
        vae.decode = lambda latents: rig.vae.decode(latents).copy_(next(pictures))
        verdict = auto(rig.but(vae=vae, segmenter=self, prompt=PROMPT), 0).verdict
        if verdict is None or verdict.score < 1:
            raise RuntimeError(f"PiCo Auto did not end with a right image in the case {self._case!r}.")

    def segment(self, images: Tensor, queries: Sequence[str]) -> HeatMaps:
        logits = self._rig.segmenter.segment(images, queries).logits.fill_(-4)
        is_first = torch.equal(images[0, ::16, ::16], self.first[::16, ::16])
        for disc in FIRST_RENDERS[self._case if is_first else "right"]:
            if disc.noun in queries:
                logits[:, queries.index(disc.noun), disc.mask(logits.shape[-2:])] = 2
        return HeatMaps(logits, None)


def _painted(scene: Sequence[Disc], size: Sequence[int]) -> Tensor:
    image = torch.full((*size, 3), 0.6)
    for disc in scene:
        image[disc.mask(size)] = best_example(disc.colour)
    return (image + GRAIN * torch.randn(image.shape, generator=torch.Generator().manual_seed(0))).clamp(0, 1)
