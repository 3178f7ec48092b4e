"""The segmentation of a detector, such as SAM 3, which finds each instance by itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import torch
from torch import Tensor

from .maps import INSIDE
from .segmenter import PRESENT, Instance, Segmentation


class Proposals(NamedTuple):
    """For one query in one image."""

    masks: Tensor  # [proposals, height, width] in 0..1
    scores: Tensor  # [proposals]: the probability that each is a true instance


@dataclass(frozen=True, eq=False)
class Detections(Segmentation):
    found: Sequence[Sequence[list[Instance]]]  # by image, then by query
    best_scores: Tensor

    @classmethod
    def of(cls, proposals: Sequence[Sequence[Proposals]]) -> Self:
        """By image, then by query. Weak proposals stay in the maps, where they show the control a start."""
        maps = [torch.stack([(m * s[:, None, None]).amax(dim=0) for m, s in image]) for image in proposals]
        best = torch.tensor([[float(scores.max()) for _, scores in image] for image in proposals])
        found = [list(map(_instances, image)) for image in proposals]
        return cls(torch.stack(maps).logit(eps=1e-6), None, found, best)

    @property
    def presence(self) -> Tensor:
        return self.best_scores

    def instances(self, image: int, query: int, rivals: Sequence[int] = ()) -> list[Instance]:
        return self.found[image][query]


def _instances(proposals: Proposals) -> list[Instance]:
    found = (Instance(mask > INSIDE, float(score)) for mask, score in zip(*proposals, strict=True))
    kept = (instance for instance in found if instance.presence >= PRESENT and instance.area)
    return sorted(kept, key=lambda instance: -instance.presence)
