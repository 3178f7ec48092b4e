"""Which concepts compete for space. A girl and her shirt do not, and nor do an apple and its table."""

from collections.abc import Sequence
from enum import Enum, auto

import torch
from torch import Tensor

from .concepts import Concept
from .parsing.lexicon import singular
from .parsing.vocabulary import nouns


class Layer(Enum):
    SURROUNDINGS = auto()
    THINGS = auto()
    PARTS = auto()


def layer_of(concept: Concept) -> Layer:
    """It goes by the query, which is English in any prompt."""
    noun = concept.query.split(",")[0].lower().split()[-1:]
    forms = {*noun, *map(singular, noun)}
    if forms & nouns.SETTINGS or forms & nouns.SURFACES:
        return Layer.SURROUNDINGS
    return Layer.PARTS if forms & nouns.BODY_PARTS or forms & nouns.WORN else Layer.THINGS


def sharing_a_layer(layers: Sequence[Layer]) -> Tensor:
    """[concepts, concepts], true for two that compete, and for each with itself."""
    return torch.tensor([[one == other for other in layers] for one in layers])
