"""Which concepts compete for space. A girl and her shirt do not, and nor do an apple and its table."""

from collections.abc import Sequence

import torch
from torch import Tensor

from .concepts import Concept
from .parsing.lexicon import singular
from .parsing.vocabulary import nouns

SURROUNDINGS = nouns.SETTINGS | nouns.SURFACES
PARTS = nouns.BODY_PARTS | nouns.WORN


def rivals(concepts: Sequence[Concept]) -> Tensor:
    """[concepts, concepts], true for two that lie in one layer of the scene."""
    layers = torch.tensor([_layer(concept) for concept in concepts])
    return (layers[:, None] == layers).fill_diagonal_(False)


def _layer(concept: Concept) -> int:
    """Surroundings, things, or parts of things. It goes by the query, which is English in any prompt."""
    noun = concept.query.split(",")[0].lower().split()[-1:]
    forms = {*noun, *map(singular, noun)}
    return 0 if forms & SURROUNDINGS else 2 if forms & PARTS else 1
