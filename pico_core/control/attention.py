"""The edit to cross-attention and to joint attention."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

# Takes q, k and v as [images, heads, tokens, width], and gives [images, queries, heads·width].
type Attend = Callable[[Tensor, Tensor, Tensor], Tensor]


def attention_map(q: Tensor, k: Tensor) -> Tensor:
    """Eq. 14: [..., pixels, width] and [..., tokens, width] give [..., pixels, tokens]."""
    return (q @ k.mT * q.shape[-1] ** -0.5).softmax(dim=-1)


def attention_change(q: Tensor, k: Tensor, v: Tensor, heads: int, weights: Tensor) -> Tensor:
    """Eq. 11, as what it adds to plain attention: (A ⊙ (W − 1))·V.

    Adding a change leaves the plain part to the host's fast kernels and to other patches.
    q is [images, pixels, heads·width], k and v are [images, tokens, heads·width], and the
    weights are [images, pixels, tokens]. Half precision overflows here, so it runs in float32.
    """
    queries, keys, values = (split_heads(t.float(), heads) for t in (q, k, v))
    change = (attention_map(queries, keys) * (weights[:, None] - 1)) @ values
    return join_heads(change).to(q.dtype)


def joint_attention_change(
    attend: Attend, q: Tensor, k: Tensor, v: Tensor, tokens: Tensor, weights: Tensor
) -> Tensor:
    """The same change where the keys hold the image too, so that A is too large to build.

    Only the columns of the weighted `tokens` are needed. q, k and v are [images, heads, length, width],
    and the weights are [images, pixels, those tokens].
    """
    width = v.shape[-1]
    columns = torch.cat([attention_columns(attend, q, k, part) for part in tokens.split(width)], dim=-1)
    change = (columns.float() * (weights[:, None] - 1)) @ v[:, :, tokens].float()
    return join_heads(change).to(q.dtype)


def attention_columns(attend: Attend, q: Tensor, k: Tensor, tokens: Tensor) -> Tensor:
    """Some columns of A, from any attention kernel: each token gets a value channel to itself."""
    markers = torch.zeros_like(k)
    markers[:, :, tokens, torch.arange(len(tokens), device=tokens.device)] = k.new_ones(())  # not uploaded
    return split_heads(attend(q, k, markers), q.shape[1])[..., : len(tokens)]


def split_heads(tensor: Tensor, heads: int) -> Tensor:
    """[images, tokens, heads·width] gives [images, heads, tokens, width]."""
    return tensor.unflatten(-1, (heads, -1)).transpose(1, 2)


def join_heads(tensor: Tensor) -> Tensor:
    return tensor.transpose(1, 2).flatten(2)


def token_weights(group_weights: Tensor, groups: Sequence[Sequence[int]], tokens: int) -> Tensor:
    """Give each group's weights, [images, groups, pixels], to its tokens: [images, pixels, tokens].

    A token in no group keeps weight 1. One in several, as in "red cups and plates", takes their mean.
    """
    membership = torch.zeros(len(groups), tokens)
    for row, positions in zip(membership, groups, strict=True):
        row[list(positions)] = 1
    shares = membership / membership.sum(dim=0).clamp(min=1)
    return 1 + (group_weights.mT - 1) @ shares
