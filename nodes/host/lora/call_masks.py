"""Each LoRA's mask for one call of the diffusion model, in the shapes of its layers' outputs."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from ....pico_core.lora.regions import resized
from ..models.families import Layout
from .hooks import spread

# A layer's size does not say whose tokens it has, since the text can be as long as the image.
TEXT_LAYER = re.compile(r"txt|context|cap_|add_[qkv]_proj|to_add_out|cross_attn\.[kv]_proj")
OWN_SEQUENCE = re.compile(r"distilled_guidance|layerwise_blocks")  # neither the text nor the image


class Rows(NamedTuple):
    """For every row of the model's batch. All are on the model's device."""

    regions: Tensor  # [LoRAs, rows, height, width], on the latent's cells
    text: Tensor  # [LoRAs, rows, tokens]
    shared: Tensor  # [LoRAs]


class CallMasks:
    def __init__(self, rows: Rows, layout: Layout | None, references: int = 0) -> None:
        """A UNet has no `layout`. `references` is the number of tokens in any reference images."""
        self._rows, self._layout, self._references = rows, layout, references
        self._made: dict[tuple[object, ...], Tensor] = {}
        self.grid: Sequence[int] = layout.grid if layout else ()  # A UNet's changes from block to block.
        self.unplaced: set[str] = set()  # layers whose tokens another patch has rearranged

    def __call__(self, name: str, out: Tensor) -> Tensor:
        kind = "own" if OWN_SEQUENCE.search(name) else "text" if TEXT_LAYER.search(name) else "image"
        key = kind, out.shape[:-1] if out.ndim != 4 else out.shape, tuple(self.grid), out.dtype
        if key not in self._made:
            mask = self._text(out) if kind == "text" else self._image(out) if kind == "image" else None
            if mask is None and kind == "image" and out.shape[1:-1].numel() > 1:
                self.unplaced.add(name)
            self._made[key] = spread(self._rows.shared if mask is None else mask, out).to(out.dtype)
        return self._made[key]

    def pixels(self) -> Tensor:
        """[LoRAs, rows, pixels]."""
        key = "pixels", tuple(self.grid)
        if key not in self._made:
            self._made[key] = resized(self._rows.regions, self.grid).flatten(2)
        return self._made[key]

    def _text(self, out: Tensor) -> Tensor | None:
        _, rows, tokens = self._rows.text.shape
        if len(out) != rows or out.ndim < 3 or out.shape[1] < tokens:
            return None
        return self._padded(self._rows.text, out.shape[1])

    def _image(self, out: Tensor) -> Tensor | None:
        if len(out) != self._rows.regions.shape[1] or out.ndim < 3:
            return None
        if out.ndim == 4:  # a convolution
            return resized(self._rows.regions, out.shape[-2:])[:, :, None]
        if not self.grid:
            return None
        length, pixels, layout = out.shape[1:-1].numel(), math.prod(self.grid), self._layout
        if length in (pixels, pixels + self._references):
            return self._padded(self.pixels(), length).unflatten(2, out.shape[1:-1])
        if not layout or not layout.pixels.start:
            return None
        if length == layout.keys - layout.pixels.start:
            return self._padded(self.pixels(), length)
        if length == layout.keys:
            text = self._padded(self._rows.text, layout.pixels.start)
            return self._padded(torch.cat([text, self.pixels()], dim=2), length)
        return None

    def _padded(self, weights: Tensor, length: int) -> Tensor:
        """Padding and reference images belong to no character."""
        padding = self._rows.shared[:, None, None].expand(-1, weights.shape[1], length - weights.shape[2])
        return torch.cat([weights, padding], dim=2)
