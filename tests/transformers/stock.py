"""What each family's attention should do, with its token layout written out and none of the pack's code."""

from itertools import count
from typing import NamedTuple

import torch

from pico.tests.reference import explicit_attention

OVERRIDE = "optimized_attention_override"


class Sequence(NamedTuple):
    """For "a red circle and a blue square" on a grid of 4 patches by 6."""

    keys: int
    first_pixel: int
    circle: tuple
    square: tuple
    words: tuple
    grid: tuple = (4, 6)
    every: int = 1

    def shifted(self, tokens):
        """With so many tokens before the prompt's."""
        moved = (tuple(position + tokens for position in part) for part in self[2:5])
        return Sequence(self.keys + tokens, self.first_pixel + tokens, *moved)


SEQUENCES = {
    "Flux": Sequence(256 + 24, 256, (2, 3), (7, 8), (*range(9),)),
    "SD3": Sequence(154 + 24, 154, (2, 3, 79, 80), (6, 7, 84, 85), (*range(1, 8), *range(77, 86))),
    "ZImage": Sequence(32 + 32, 32, (4, 5), (8, 9), (*range(3, 10),)),
    "QwenImage": Sequence(12 + 24, 12, (1, 2), (5, 6), (*range(7),)),
    "Anima": Sequence(512, 0, (2, 3), (7, 8), (*range(9),)),
    "Flux2": Sequence(512 + 24, 512, (4, 5), (8, 9), (*range(3, 10),)),
    "Chroma": Sequence(10 + 24, 10, (2, 3), (7, 8), (*range(9),)),
    "Krea2": Sequence(12 + 24, 12, (1, 2), (5, 6), (*range(7),)),
}


def overridden(model, override):
    model = model.clone()
    model.model_options["transformer_options"][OVERRIDE] = override
    return model


def flat(tensor, skip_reshape):
    return (tensor.transpose(1, 2) if skip_reshape else tensor).flatten(2)


def by_explicit_softmax(model, sequence, split=3, extra=0.0):
    """The paper's weights, with the circle left of column `split`: γ inside a mask, and 0 for other words."""
    calls = count(1)

    def attend(kernel, q, k, v, heads, mask=None, skip_reshape=False, transformer_options=None, **kwargs):
        q, k, v = (flat(tensor, skip_reshape) for tensor in (q, k, v))
        weights = torch.ones(len(q), q.shape[1], k.shape[1])
        if k.shape[1] == sequence.keys and next(calls) % sequence.every == 0:
            image = torch.ones(*sequence.grid, sequence.keys)
            image[..., sequence.words] = 0
            image[:, :split, sequence.circle] = image[:, split:, sequence.square] = 15
            slots = torch.tensor(transformer_options["cond_or_uncond"])
            positive = slots.repeat_interleave(len(q) // len(slots)) == 0
            pixels = slice(sequence.first_pixel, sequence.first_pixel + image[..., 0].numel())
            weights[positive, pixels] = image.flatten(0, 1)
        return explicit_attention(q, k, v, heads, weights, mask) + extra

    return overridden(model, attend)


def watch_text_attention(model, keys):
    """A clone that lists the queries and values of each call with so many keys."""
    calls = []

    def attend(kernel, q, k, v, *args, skip_reshape=False, **kwargs):
        if k.shape[-2] == keys:
            calls.append((flat(q, skip_reshape)[0], flat(v, skip_reshape)[0]))
        return kernel(q, k, v, *args, skip_reshape=skip_reshape, **kwargs)

    return overridden(model, attend), calls
