"""Noise selection: preview each candidate, score the previews and rank the seeds."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import torch
from torch import Tensor

from ..concepts import Concept
from ..drawing.thumbnails import thumbnails
from ..segmenting.maps import intensity
from ..segmenting.segmenter import ImageTextScorer, Segmenter
from .fusion import Pair
from .methods import Evidence, PickingMethod
from .ranking import Scored
from .scores import itm_score

BATCH = 6  # Memory follows this, not the number of candidates.

StoppingRule = Callable[[Sequence[Scored]], bool]


class Previewer(Protocol):
    def preview(self, seeds: Sequence[int], alone: Concept | None) -> Tensor:
        """One image a seed, [seeds, height, width, 3], of the whole prompt or of one concept alone."""


@dataclass(frozen=True)
class Scorer:
    method: PickingMethod
    segmenter: Segmenter
    text: str
    concepts: Sequence[Concept]
    apart: Sequence[Pair]

    def score(self, seeds: Sequence[int], images: Tensor, alone: Sequence[Tensor] = ()) -> list[Scored]:
        """`alone` holds each concept's own previews, if the method makes them."""
        segmenter, queries = self.segmenter, [concept.query for concept in self.concepts]
        whole = segmenter.segment(images, queries)
        logits, embeddings = whole.logits, whole.embeddings
        if alone:
            own = zip(alone, queries, strict=True)
            logits = torch.cat([segmenter.segment(each, [query]).logits for each, query in own], dim=1)
        itm = torch.zeros(len(images))
        if isinstance(segmenter, ImageTextScorer) and embeddings is not None:
            itm = itm_score(embeddings, segmenter.embed(self.text))
        seen = Evidence(itm, logits.sigmoid(), self.apart)
        totals, peaks = self.method.noise_score(seen), map(tuple, intensity(seen.probabilities).tolist())
        return list(map(Scored, seeds, totals.tolist(), itm.tolist(), peaks, thumbnails(images[..., :3])))


def scored_previews(seeds: Sequence[int], previewer: Previewer, scorer: Scorer) -> Iterator[Scored]:
    """Nothing is previewed until it is asked for."""
    singled_out = scorer.concepts if scorer.method.previews_concepts_alone else ()
    for start in range(0, len(seeds), BATCH):
        batch = seeds[start : start + BATCH]
        images = previewer.preview(batch, None)
        yield from scorer.score(batch, images, [previewer.preview(batch, each) for each in singled_out])


def ranked(previews: Iterable[Scored], enough: StoppingRule = lambda _: False) -> list[Scored]:
    """Best first. Ties keep the candidates' order, and broken previews come last."""
    scored: list[Scored] = []
    for entry in previews:
        scored.append(entry)
        if enough(scored):
            break
    if all(math.isnan(entry.score) for entry in scored):
        raise ValueError(
            "Every preview came out as NaN. A half-precision VAE or model that overflows is the usual cause: "
            "start ComfyUI with --fp32-vae, or check that a plain KSampler gives an image."
        )
    return sorted(scored, key=lambda entry: math.inf if math.isnan(entry.score) else -entry.score)
