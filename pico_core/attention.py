"""The edit to cross-attention."""

from collections.abc import Sequence

import torch
from torch import Tensor


def attention_map(q: Tensor, k: Tensor) -> Tensor:
    """Eq. 14: [..., pixels, width] and [..., tokens, width] give [..., pixels, tokens]."""
    return (q @ k.mT * q.shape[-1] ** -0.5).softmax(dim=-1)


def attention_change(q: Tensor, k: Tensor, v: Tensor, heads: int, weights: Tensor) -> Tensor:
    """Eq. 11, as what it adds to plain attention: (A ⊙ (W − 1))·V.

    Adding a change leaves the plain part to the host's fast kernels and to other patches.
    q is [images, pixels, heads·width], k and v are [images, tokens, heads·width], and the
    weights are [images, pixels, tokens]. Half precision overflows here, so it runs in float32.
    """
    queries, keys, values = (t.float().unflatten(-1, (heads, -1)).transpose(1, 2) for t in (q, k, v))
    change = (attention_map(queries, keys) * (weights[:, None] - 1)) @ values
    return change.transpose(1, 2).flatten(2).to(q.dtype)


def token_weights(group_weights: Tensor, groups: Sequence[Sequence[int]], tokens: int) -> Tensor:
    """Give each group's weights, [images, groups, pixels], to its tokens: [images, pixels, tokens].

    A token in no group keeps weight 1. One in several, as in "red cups and plates", takes their mean.
    """
    membership = torch.zeros(len(groups), tokens)
    for row, positions in zip(membership, groups, strict=True):
        row[list(positions)] = 1
    shares = membership / membership.sum(dim=0).clamp(min=1)
    return 1 + (group_weights.mT - 1) @ shares.to(group_weights.device)
