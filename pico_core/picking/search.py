"""Noise selection: preview each candidate, score the previews and rank the seeds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Protocol

import torch
from torch import Tensor

from ..concepts import Concept
from ..drawing.thumbnails import thumbnails
from ..method import Method
from ..segmenting.segmenter import Segmenter
from .candidates import Candidates
from .fusion import Pair, fusion
from .scores import concept_score, intensity, itm_score

BATCH = 6  # Memory follows this, not the number of candidates.


class Score(str, Enum):
    BOTH = "both"
    CONCEPTS = "concepts only"
    ITM = "ITM only"


@dataclass(frozen=True)
class SearchSettings:
    method: Method = Method.BALANCED
    preview_steps: int = 0  # T_s; 0 is the method's own
    tiny_decoder: bool = True
    score: Score = Score.BOTH
    delta: float = 2.0
    percentile: float = 90.0

    @property
    def previews_concepts_alone(self) -> bool:
        return self.method == Method.PAPER and self.score != Score.ITM


class Previewer(Protocol):
    def preview(self, seeds: Sequence[int], alone: Concept | None) -> Tensor:
        """One image a seed, [seeds, height, width, 3], of the whole prompt or of one concept alone."""


@dataclass(frozen=True, eq=False)
class Scored:
    seed: int
    score: float = math.nan
    itm: float = math.nan
    peaks: tuple[float, ...] = ()  # how sure the segmenter is of each concept, 0..1
    thumbnail: Tensor = field(default_factory=lambda: torch.zeros(1, 1, 3, dtype=torch.uint8))


def rank_seeds(
    candidates: Candidates,
    text: str,
    concepts: Sequence[Concept],
    apart: Sequence[Pair],
    previewer: Previewer,
    segmenter: Segmenter,
    settings: SearchSettings,
) -> list[Scored]:
    """Best first. Ties keep the candidates' order, and broken previews come last."""
    scored: list[Scored] = []
    for start in range(0, len(candidates.seeds), BATCH):
        seeds = candidates.seeds[start : start + BATCH]
        images = previewer.preview(seeds, None)
        logits, embeddings = segmenter.look(images, [concept.query for concept in concepts])
        if settings.previews_concepts_alone:
            alone = [segmenter.look(previewer.preview(seeds, c), [c.query]).logits for c in concepts]
            logits = torch.cat(alone, dim=1)
        itm, probabilities = itm_score(embeddings, segmenter.embed(text)), logits.sigmoid()
        totals = noise_score(itm, probabilities, settings, apart)
        peaks = map(tuple, intensity(probabilities).tolist())
        scored += map(Scored, seeds, totals.tolist(), itm.tolist(), peaks, thumbnails(images[..., :3]))
    if all(math.isnan(entry.score) for entry in scored):
        raise ValueError(
            "Every preview came out as NaN. A half-precision VAE or model that overflows is the usual cause: "
            "start ComfyUI with --fp32-vae, or check that a plain KSampler gives an image."
        )
    return sorted(scored, key=lambda entry: math.inf if math.isnan(entry.score) else -entry.score)


def noise_score(
    itm: Tensor, probabilities: Tensor, settings: SearchSettings, apart: Sequence[Pair] = ()
) -> Tensor:
    """The ITM score plus every concept's score. `balanced` also marks down pairs that should be apart."""
    concepts = concept_score(probabilities, settings.delta, settings.percentile).sum(dim=1)
    if settings.method == Method.BALANCED:
        concepts = concepts - fusion(probabilities, apart)
    return {Score.BOTH: itm + concepts, Score.CONCEPTS: concepts, Score.ITM: itm}[settings.score]
