"""Cross-attention in which each pixel reads the text through its own character's LoRA."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from ..control.attention import join_heads, split_heads


class Change(NamedTuple):
    """What one LoRA adds to the text's keys and values, and how much of it each pixel gets."""

    keys: Tensor  # [images, tokens, heads·width]
    values: Tensor
    mask: Tensor  # [images, pixels, 1]


def regional_attention(q: Tensor, k: Tensor, v: Tensor, heads: int, changes: Sequence[Change]) -> Tensor:
    """For each pixel, softmax(q·(k + Σ m Δk))·(v + Σ m Δv), in one call of the kernel.

    Since q·(k + m Δk) = [q, m q]·[k, Δk], each LoRA only widens the heads.
    """
    queries = split_heads(q, heads)
    masks = [change.mask[:, None] for change in changes]
    read = functional.scaled_dot_product_attention(
        torch.cat([queries, *(queries * mask for mask in masks)], dim=-1),
        torch.cat([split_heads(each, heads) for each in (k, *(c.keys for c in changes))], dim=-1),
        torch.cat([split_heads(each, heads) for each in (v, *(c.values for c in changes))], dim=-1),
        scale=queries.shape[-1] ** -0.5,
    )
    result, *added = read.chunk(1 + len(changes), dim=-1)
    for own, mask in zip(added, masks, strict=True):
        result = result.addcmul(own, mask)
    return join_heads(result)
