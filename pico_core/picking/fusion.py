"""Two things that the prompt merely lists should be two things: not one hybrid, and not stuck together."""

import re
from collections.abc import Sequence
from itertools import combinations

from torch import Tensor
from torch.nn import functional

from ..concepts import Concept, Kind
from ..segmenting.maps import intensity

Pair = tuple[int, int]
LISTING = {"a", "an", "the", "and", "beside", "next", "to", "near"}
GRID = 32  # Masks count as touching within one cell of it.


def listed_pairs(concepts: Sequence[Concept], prompt: str) -> list[Pair]:
    """Things with nothing between them in the prompt that could make them touch, such as "on" or "riding"."""
    rest = list(prompt)
    for start, end in (span for concept in concepts for span in concept.spans):
        rest[start:end] = " " * (end - start)

    def only_listed(pair: Pair) -> bool:
        spans = [span for index in pair for span in concepts[index].spans]
        between = "".join(rest[min(spans)[0] : max(spans)[1]])
        return LISTING.issuperset(re.findall(r"[^\W\d_]+", between.lower()))

    things = [index for index, concept in enumerate(concepts) if concept.kind is Kind.SUBJECT]
    return list(filter(only_listed, combinations(things, 2)))


def fusion(probabilities: Tensor, pairs: Sequence[Pair]) -> Tensor:
    """How sure the segmenter is of both, where the most fused pair meets: 0 to 1 for each image."""
    grown = functional.max_pool2d(functional.adaptive_avg_pool2d(probabilities, GRID), 3, stride=1, padding=1)
    worst = probabilities.new_zeros(len(probabilities))
    for one, other in pairs:
        worst = worst.maximum(intensity(grown[:, one].minimum(grown[:, other])))
    return worst
