"""How strongly a LoRA acts on the words of a prompt, and on all else that has no place in the picture."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from .characters import Characters


class Words(NamedTuple):
    """Token positions, as one LoRA sees them."""

    own: Sequence[int] = ()
    others: Sequence[int] = ()  # those of the other characters


class Weights(NamedTuple):
    own: float
    others: float
    shared: float  # on the remaining words, and in layers that act on the whole picture at once

    def of_tokens(self, words: Words, length: int) -> Tensor:
        weights = torch.full([length], self.shared)
        weights[list(words.others)] = self.others
        weights[list(words.own)] = self.own
        return weights


def weights_for(painted: Tensor | None, characters: int) -> Weights:
    """What all characters read is split between them, so that their LoRAs do not add up there.

    A LoRA that is painted over the whole picture acts on everything, and one painted nowhere on nothing.
    """
    least, most = (0.0, 1.0) if painted is None else (float(painted.min()), float(painted.max()))
    return Weights(most, least, max(least, most / characters))


def words_of(who: int | None, characters: Characters, tokens: Sequence[Sequence[int]]) -> Words:
    """`tokens` holds each concept's positions. `who` is None for a character that is not in this text."""
    owned = [{token for index in each.concepts for token in tokens[index]} for each in characters.all]
    if who is None:
        return Words(others=sorted(set().union(*owned[: characters.with_lora])))
    return Words(sorted(owned[who]), sorted(set().union(*owned) - owned[who]))
