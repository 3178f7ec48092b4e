"""Installing the edit in a UNet's cross-attention, for one call, on top of other packs' patches."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from comfy.ldm.modules import attention
from comfy.ldm.modules.diffusionmodules.openaimodel import UNetModel
from torch import Tensor

from ....pico_core.control.attention import attention_change
from .weight_maps import Target, WeightMaps

Options = dict[str, Any]
Handler = Callable[[Tensor, Tensor, Tensor, Options], Tensor]


def with_edit(
    options: Options, unet: UNetModel, maps: WeightMaps, targets: Sequence[Target | None], keys: int
) -> Options:
    """A copy of the transformer options with the edit in every block. `targets` has one item a chunk.

    The host prefers three-part keys to two-part ones, so wrapping every existing key and adding
    only two-part ones leaves each block with the handler that it had.
    """
    sides = {"input": len(unet.input_blocks), "middle": 1, "output": len(unet.output_blocks)}
    plain = {(side, index): _plain for side, blocks in sides.items() for index in range(blocks)}
    replacements = options.get("patches_replace", {})
    handlers = plain | replacements.get("attn2", {})
    edited = {block: partial(_edited, handler, maps, targets, keys) for block, handler in handlers.items()}
    return options | {"patches_replace": replacements | {"attn2": edited}}


def _plain(q: Tensor, k: Tensor, v: Tensor, options: Options) -> Tensor:
    return attention.optimized_attention(
        q, k, v, options["n_heads"], attn_precision=options["attn_precision"], transformer_options=options
    )


def _edited(
    handler: Handler,
    maps: WeightMaps,
    targets: Sequence[Target | None],
    keys: int,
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
