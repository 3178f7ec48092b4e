"""Installing the edit in a UNet's cross-attention, for one call, on top of other packs' patches."""

from collections.abc import Sequence
from functools import partial

from comfy.ldm.modules.diffusionmodules.openaimodel import UNetModel
from torch import Tensor

from ....pico_core.control.attention import attention_change
from ..models.cross_attention import Handler, Options, wrapping_cross_attention
from .weight_maps import Target, WeightMaps


def with_edit(
    options: Options, unet: UNetModel, maps: WeightMaps, targets: Sequence[Target | None], keys: int
) -> Options:
    """A copy of the transformer options with the edit in every block. `targets` has one item a chunk."""
    return wrapping_cross_attention(options, unet, partial(_edited, maps, targets, keys))


def _edited(
    maps: WeightMaps,
    targets: Sequence[Target | None],
    keys: int,
    handler: Handler,
    q: Tensor,
    k: Tensor,
    v: Tensor,
    options: Options,
) -> Tensor:
    result = handler(q, k, v, options).clone()
    grid = tuple(options["activations_shape"][-2:])
    for chunk, target in enumerate(targets):
        if target is None:
            continue
        expected = maps.images * len(targets), grid[0] * grid[1]
        if q.shape[:2] != expected or k.shape[1] != keys:
            raise ValueError(
                "PiCo Referring Mask Control: another patch has reshaped cross-attention. Expected "
                f"{expected[0]} rows of {expected[1]} pixels and {keys} tokens, "
                f"but got {len(q)} rows of {q.shape[1]} and {k.shape[1]}. Attention Couple and NegPiP do "
                "this: remove that patch or this control."
            )
        rows = slice(chunk * maps.images, (chunk + 1) * maps.images)
        weights = maps.all_tokens(target, grid, k.shape[1], k.device)
        result[rows] += attention_change(q[rows], k[rows], v[rows], options["n_heads"], weights)
    return result
