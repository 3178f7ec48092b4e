"""Noise selection: preview each candidate, score the previews and rank the seeds."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import torch
from torch import Tensor

from ..checking.check import verdict_on
from ..checking.requirements import Requirements
from ..concepts import Concept
from ..drawing.thumbnails import thumbnails
from ..segmenting.segmenter import ImageTextScorer, Segmenter
from .methods import Evidence, PickingMethod
from .ranking import Scored
from .scores import itm_score

type StoppingRule = Callable[[Sequence[Scored]], bool]


class Previewer(Protocol):
    def preview(self, seed: int, alone: Concept | None = None) -> Tensor:
        """[height, width, 3], of the whole prompt or of one concept alone."""

    def unseeable(self, image: Tensor) -> Collection[str]:
        """Of the nouns that a preview lacks, those that the segmenter cannot find even alone."""


@dataclass(frozen=True)
class Scorer:
    method: PickingMethod
    segmenter: Segmenter
    text: str
    concepts: Sequence[Concept]
    wanted: Requirements
    unseeable: Collection[str] = ()

    def score(self, seed: int, image: Tensor, alone: Sequence[Tensor] = ()) -> Scored:
        """`alone` holds each concept's own preview, if the method makes them."""
        shown = thumbnails(image[None, ..., :3])[0]
        if image.sum().isnan():
            return Scored(seed, presence=(math.nan,) * len(self.concepts), faults=("NaN",), thumbnail=shown)
        segmenter, queries = self.segmenter, [concept.query for concept in self.concepts]
        whole = segmenter.segment(image[None], [*self.wanted.nouns, *queries])
        logits, presence = whole.logits[0, -len(queries) :], whole.presence[0, -len(queries) :]
        if alone:
            own = [segmenter.segment(each[None], [query]) for each, query in zip(alone, queries, strict=True)]
            logits, presence = torch.cat([s.logits[0] for s in own]), torch.cat([s.presence[0] for s in own])
        itm = 0.0
        if isinstance(segmenter, ImageTextScorer) and whole.embeddings is not None:
            itm = float(itm_score(whole.embeddings[0], segmenter.embed(self.text)))
        verdict = verdict_on(image, self.wanted, whole, 0, self.unseeable)
        total = self.method.noise_score(Evidence(itm, logits.sigmoid(), verdict))
        return Scored(
            seed, total, itm, tuple(presence.tolist()), tuple(each.seen for each in verdict.unmet), shown
        )


def scored_previews(seeds: Sequence[int], previewer: Previewer, scorer: Scorer) -> Iterator[Scored]:
    """Nothing is previewed until it is asked for."""
    singled_out = scorer.concepts if scorer.method.previews_concepts_alone else ()
    for index, seed in enumerate(seeds):
        image = previewer.preview(seed)
        scored = scorer.score(seed, image, [previewer.preview(seed, concept) for concept in singled_out])
        # A word that the segmenter does not know would fail every seed.
        doubtful = index == 0 and scorer.method.stops_early and scored.faults and not math.isnan(scored.score)
        if doubtful and (unseeable := previewer.unseeable(image)):
            scorer = replace(scorer, unseeable=unseeable)
            scored = scorer.score(seed, image)
        yield scored


def until_passed(wanted: int, most: int) -> StoppingRule:
    return lambda scored: sum(entry.passed for entry in scored) >= wanted or len(scored) >= most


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
