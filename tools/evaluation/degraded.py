"""Segmenters made worse on purpose, to show how far a method leans on a good one."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torchvision.transforms.functional import gaussian_blur

from ...pico_core.segmenting.segmenter import Segmentation, Segmenter
from ..miniature.scenes import COLOURS, SHAPES

COLOUR_WORD = re.compile(rf"\b({'|'.join(COLOURS)}) ")


@dataclass(frozen=True)
class Wrapped:
    segmenter: Any  # a segmenter that is also an image-text scorer

    def embed(self, text: str) -> Tensor:
        return self.segmenter.embed(text)


@dataclass(frozen=True)
class Distorted(Wrapped):
    change: Callable[[Tensor], Tensor]  # of the logits

    def segment(self, images: Tensor, queries: Sequence[str]) -> Segmentation:
        seen = self.segmenter.segment(images, queries)
        return replace(seen, logits=self.change(seen.logits))


@dataclass(frozen=True)
class Misreading(Wrapped):
    reword: Callable[[str], str]

    def embed(self, text: str) -> Tensor:
        return self.segmenter.embed(self.reword(text))

    def segment(self, images: Tensor, queries: Sequence[str]) -> Segmentation:
        return self.segmenter.segment(images, list(map(self.reword, queries)))


class ColourBiased(Wrapped):
    """Any shape of the right colour gets 70% of a true match."""

    def segment(self, images: Tensor, queries: Sequence[str]) -> Segmentation:
        seen = self.segmenter.segment(images, queries)
        logits = seen.logits
        for index, query in enumerate(queries):
            if colour := COLOUR_WORD.search(query):
                any_shape = self.segmenter.segment(images, [colour[0] + shape for shape in SHAPES]).logits
                logits[:, index] = logits[:, index].maximum((0.7 * any_shape.amax(dim=1).sigmoid()).logit())
        return seen


class Blind(Wrapped):
    """Its maps are faint noise, and every image matches the prompt equally."""

    def segment(self, images: Tensor, queries: Sequence[str]) -> Segmentation:
        seen = self.segmenter.segment(images, queries)
        noise = torch.randn(seen.logits.shape, generator=torch.Generator().manual_seed(0))
        return replace(seen, logits=noise / 2 - 10, embeddings=torch.ones_like(seen.embeddings))


def _blurred(logits: Tensor) -> Tensor:
    return gaussian_blur(logits, [25, 25], [logits.shape[-1] / 16] * 2)


FAULTS: dict[str, Callable[[Segmenter], Segmenter]] = {
    "timid": partial(Distorted, change=lambda logits: logits / 2 - 2),
    "eager": partial(Distorted, change=lambda logits: logits / 2 + 2),
    "blurred": partial(Distorted, change=_blurred),
    "colour-biased": ColourBiased,
    "colour-blind": partial(Misreading, reword=partial(COLOUR_WORD.sub, "")),
    # A word that it does not know gets the diffuse map of an absent thing.
    "triangle-blind": partial(Misreading, reword=partial(re.sub, r"\btriangles?\b", "wedge")),
    "blind": Blind,
}
