"""Wrapping a UNet's cross-attention for one call, on top of other packs' patches."""

from collections.abc import Callable
from functools import partial
from typing import Any

from comfy.ldm.modules import attention
from comfy.ldm.modules.diffusionmodules.openaimodel import UNetModel
from torch import Tensor

type Options = dict[str, Any]
type Handler = Callable[[Tensor, Tensor, Tensor, Options], Tensor]


def wrapping_cross_attention(options: Options, unet: UNetModel, wrapper: Callable[..., Tensor]) -> Options:
    """A copy of the transformer options in which every block calls `wrapper(handler, q, k, v, options)`.

    The host prefers three-part keys to two-part ones, so wrapping every existing key and adding
    only two-part ones leaves each block with the handler that it had.
    """
    sides = {"input": len(unet.input_blocks), "middle": 1, "output": len(unet.output_blocks)}
    plain = {(side, index): plain_attention for side, blocks in sides.items() for index in range(blocks)}
    replacements = options.get("patches_replace", {})
    handlers = plain | replacements.get("attn2", {})
    wrapped = {block: partial(wrapper, handler) for block, handler in handlers.items()}
    return options | {"patches_replace": replacements | {"attn2": wrapped}}


def plain_attention(q: Tensor, k: Tensor, v: Tensor, options: Options) -> Tensor:
    return attention.optimized_attention(
        q, k, v, options["n_heads"], attn_precision=options["attn_precision"], transformer_options=options
    )
