"""The LoRAs in one call of a UNet, whose keys and values come from the text but are read by pixels."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

import torch
from comfy.ldm.modules.attention import SpatialTransformer
from comfy.model_base import BaseModel
from torch import Tensor, nn

from ....pico_core.lora.attention import Change, regional_attention
from ..models.cross_attention import Handler, Options, plain_attention, wrapping_cross_attention
from .call_masks import CallMasks
from .hooks import Hook, Layers, spread

PROJECTIONS = ("attn2.to_k", "attn2.to_v")


class UnetCall:
    def __init__(self, layers: Layers, masks: CallMasks, text: Tensor) -> None:
        """`text` is [LoRAs, rows, tokens]: 0 on the other characters' words, and 1 on the rest."""
        self._layers, self._masks, self._text = layers, masks, text
        self._added: dict[int, dict[str, Tensor]] = {}  # in the present block, by LoRA and by projection

    @contextmanager
    def installed(self, model: BaseModel, options: Options) -> Iterator[Options]:
        with ExitStack() as hooks:
            for block in self._layers.modules_of(model).values():
                if isinstance(block, SpatialTransformer):
                    hooks.callback(block.register_forward_pre_hook(self._note_grid).remove)
            hooks.enter_context(self._layers.hooked(model, self._hook_for))
            yield wrapping_cross_attention(options, model.diffusion_model, self._attend)

    def _note_grid(self, _: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        self._masks.grid = inputs[0].shape[-2:]

    def _hook_for(self, name: str) -> Hook:
        if name.endswith(PROJECTIONS):
            return partial(self._set_aside, name)
        return self._layers.adding(name, self._masks)

    def _set_aside(self, name: str, _: nn.Module, inputs: tuple[Tensor, ...], out: Tensor) -> None:
        self._text = self._text.to(out.dtype)
        fits = self._text.shape[1:] == out.shape[:-1]  # Another patch may have added tokens.
        text = spread(self._text if fits else self._text.amax(dim=(1, 2)), out)
        for index, adapter in self._layers.moved(name, out):
            added = self._added.setdefault(index, {}).setdefault(name[-1], torch.zeros_like(out))
            adapter.add(inputs[0].to(out.dtype), added, text[index])

    def _attend(self, handler: Handler, q: Tensor, k: Tensor, v: Tensor, options: Options) -> Tensor:
        added, self._added = self._added, {}
        if not added:
            return handler(q, k, v, options)
        masks, nothing = self._masks("cross-attention", q), torch.zeros_like(k)
        changes = [Change(own.get("k", nothing), own.get("v", nothing), masks[i]) for i, own in added.items()]
        result = regional_attention(q, k, v, options["n_heads"], changes)
        if handler is plain_attention:
            return result
        return result + (handler(q, k, v, options) - plain_attention(q, k, v, options))
