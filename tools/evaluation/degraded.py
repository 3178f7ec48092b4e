"""Segmenters made worse on purpose, to show that the default does not lean on a good one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torchvision.transforms.functional import gaussian_blur

from ...pico_core.segmenter import Segmenter, Sighting
from ..miniature.scenes import SHAPES

Fault = Callable[[Segmenter, Tensor, Sequence[str]], Sighting]


def _on_logits(change: Callable[[Tensor], Tensor]) -> Fault:
    def fault(segmenter: Segmenter, images: Tensor, queries: Sequence[str]) -> Sighting:
        logits, embeddings = segmenter.look(images, queries)
        return Sighting(change(logits), embeddings)

    return fault


def _colour_biased(segmenter: Segmenter, images: Tensor, queries: Sequence[str]) -> Sighting:
    """Any shape of the right colour gets 70% of a true match. For the miniature's prompts only."""
    logits, embeddings = segmenter.look(images, queries)
    for index, (*colour, _) in enumerate(map(str.split, queries)):
        if colour:
            any_shape = segmenter.look(images, [f"{colour[0]} {shape}" for shape in SHAPES]).logits.amax(
                dim=1
            )
            logits[:, index] = logits[:, index].maximum((0.7 * any_shape.sigmoid()).logit())
    return Sighting(logits, embeddings)


def _blind(segmenter: Segmenter, images: Tensor, queries: Sequence[str]) -> Sighting:
    """Its maps are faint noise, as a real segmenter's are when it finds nothing."""
    logits, embeddings = segmenter.look(images, queries)
    noise = torch.randn(logits.shape, generator=torch.Generator().manual_seed(0))
    return Sighting(noise / 2 - 10, torch.ones_like(embeddings))


FAULTS: dict[str, Fault] = {
    "timid": _on_logits(lambda logits: logits / 2 - 2),
    "eager": _on_logits(lambda logits: logits / 2 + 2),
    "blurred": _on_logits(lambda logits: gaussian_blur(logits, [25, 25], [logits.shape[-1] / 16] * 2)),
    "colour-biased": _colour_biased,
    "blind": _blind,
}


@dataclass(frozen=True)
class Degraded:
    segmenter: Segmenter
    fault: str

    def embed(self, text: str) -> Tensor:
        return self.segmenter.embed(text)

    def look(self, images: Tensor, queries: Sequence[str]) -> Sighting:
        return FAULTS[self.fault](self.segmenter, images, queries)
