"""The concepts' masks in finished images."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from ..concepts import Concept
from ..drawing.overlay import with_masks
from ..drawing.palette import as_batch, as_picture, concept_label
from ..report import Line
from .maps import INSIDE, intensity
from .segmenter import Segmenter

OVERLAY_SIDE = 1024


class Found(NamedTuple):
    masks: Tensor  # [images·concepts, height, width]
    overlays: Tensor  # [images, height, width, 3], at most OVERLAY_SIDE a side
    lines: list[Line]


def find_masks(
    images: Tensor, concepts: Mapping[int, Concept], segmenter: Segmenter, threshold: float
) -> Found:
    """`concepts` holds those wanted, by index. One image is segmented, and one mask enlarged, at a time."""
    size = images.shape[1:3]
    if not concepts:
        empty = Line("The masks are empty: the prompt has no concepts.")
        return Found(torch.zeros(len(images), *size), images[..., :3], [empty])
    masks = torch.empty(len(images), len(concepts), *size)
    overlays: list[Tensor] = []
    lines: list[Line] = []
    for number, (image, own) in enumerate(zip(images.split(1), masks, strict=True), 1):
        maps = segmenter.segment(image, [concept.query for concept in concepts.values()]).logits[0].sigmoid()
        for mask, probabilities in zip(own, maps, strict=True):
            mask.copy_(_resized(probabilities, size, threshold))
        overlays.append(_overlay(image, maps, concepts, threshold))
        for (index, concept), peak in zip(concepts.items(), intensity(maps).tolist(), strict=True):
            whose = f"image {number}, {concept.phrase}" if len(images) > 1 else concept.phrase
            outcome = "found" if peak >= (threshold or INSIDE) else "not found"
            lines.append(Line(f"Mask {len(lines) + 1}, {whose}: {outcome} ({peak:.2f})", index))
    return Found(masks.flatten(0, 1), torch.cat(overlays), lines)


def _resized(probabilities: Tensor, size: Sequence[int], threshold: float) -> Tensor:
    """Cutting after enlarging keeps the edges smooth."""
    resized = functional.interpolate(probabilities[None, None], size, mode="bilinear")[0, 0]
    return (resized >= threshold).float() if threshold else resized


def _overlay(image: Tensor, maps: Tensor, concepts: Mapping[int, Concept], threshold: float) -> Tensor:
    picture = as_picture(image[0])
    picture.thumbnail((OVERLAY_SIDE, OVERLAY_SIDE))
    masks = torch.stack([_resized(probabilities, picture.size[::-1], threshold) for probabilities in maps])
    labels = {index: concept_label(index, concept.phrase) for index, concept in concepts.items()}
    return as_batch(with_masks(picture, masks, labels))
