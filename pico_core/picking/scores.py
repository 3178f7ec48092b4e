"""How well a preview matches the prompt: equations 1 to 4. Maps are [..., height, width]."""

import torch
from torch import Tensor


def itm_score(image_embeddings: Tensor, text_embedding: Tensor) -> Tensor:
    """Eq. 1: the cosine between each image and the prompt."""
    return torch.cosine_similarity(image_embeddings, text_embedding, dim=-1)


def brightest(maps: Tensor, percentile: float) -> Tensor:
    """The pixels above the percentile. The peak always counts, so a flat map still has some."""
    threshold = maps.flatten(-2).quantile(percentile / 100, dim=-1)
    return (maps > threshold[..., None, None]) | (maps == intensity(maps)[..., None, None])


def aggregation(maps: Tensor, percentile: float) -> Tensor:
    """Eq. 2: the mean of the values above the percentile."""
    chosen = brightest(maps, percentile)
    return (maps * chosen).sum(dim=(-2, -1)) / chosen.sum(dim=(-2, -1))


def intensity(maps: Tensor) -> Tensor:
    """Eq. 3: the peak."""
    return maps.amax(dim=(-2, -1))


def concept_score(probabilities: Tensor, delta: float, percentile: float) -> Tensor:
    """Eq. 4: δ·peak + aggregation/peak."""
    peak = intensity(probabilities)
    return delta * peak + aggregation(probabilities, percentile) / peak.clamp(min=torch.finfo().tiny)
