"""How well a preview matches the prompt: equations 1 to 4. Maps are [..., height, width]."""

import torch
from torch import Tensor

from ..segmenting.maps import brightest, intensity


def itm_score(image_embeddings: Tensor, text_embedding: Tensor) -> Tensor:
    """Eq. 1: the cosine between each image and the prompt."""
    return torch.cosine_similarity(image_embeddings, text_embedding, dim=-1)


def aggregation(maps: Tensor, percentile: float) -> Tensor:
    """Eq. 2: the mean of the values above the percentile."""
    chosen = brightest(maps, percentile)
    return (maps * chosen).sum(dim=(-2, -1)) / chosen.sum(dim=(-2, -1))


def concept_score(probabilities: Tensor, delta: float, percentile: float) -> Tensor:
    """Eq. 4: δ·peak + aggregation/peak."""
    peak = intensity(probabilities)
    return delta * peak + aggregation(probabilities, percentile) / peak.clamp(min=torch.finfo().tiny)
