"""Masks that cover the same thing, which the control cannot steer apart."""

from collections.abc import Iterator, Sequence

from torch import Tensor

from ..report import Line
from ..segmenting.maps import INSIDE
from .method import Hints

CONFUSED = 0.6  # the overlap from which two masks are taken to cover one thing


def confusions(masks: Tensor, names: Sequence[str], hints: Hints) -> Iterator[Line]:
    """For one image's masks: [concepts, height, width]."""
    confused = (overlap(masks[None])[0] >= CONFUSED) & hints.rivals
    for one, other in confused.triu(diagonal=1).nonzero().tolist():
        yield Line(
            f"The masks of {names[one]} and {names[other]} overlap, so their attributes may mix. "
            "Connect a mask for each to the control."
        )


def overlap(masks: Tensor) -> Tensor:
    """Intersection over union of each two masks of an image. [images, concepts, concepts]."""
    held = (masks >= INSIDE).flatten(2).float()
    shared, areas = held @ held.mT, held.sum(dim=-1, keepdim=True)
    return shared / (areas + areas.mT - shared).clamp(min=1)
