"""A LoRA file as adapters for a network's layers, through ComfyUI's own key maps."""

import math
from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import comfy.lora
import comfy.lora_convert
import torch
from comfy.weight_adapter import LoHaAdapter, LoKrAdapter, LoRAAdapter, WeightAdapterBase
from comfy.weight_adapter.bypass import BypassForwardHook
from torch import Tensor, nn
from torch.nn import functional

DORA_SCALE = {LoRAAdapter: 4, LoHaAdapter: 7, LoKrAdapter: 8}  # its place among each kind's weights


@dataclass(frozen=True, eq=False)
class Adapter:
    """What a LoRA adds to one layer, or to part of one: many files treat q, k and v separately."""

    stock: WeightAdapterBase
    inputs: slice
    outputs: slice
    reorder: Callable[[Tensor], Tensor] | None  # of the output channels

    @property
    def bytes(self) -> int:
        return sum(2 * weight.numel() for weight in self.stock.weights if isinstance(weight, Tensor))

    def to(self, like: Tensor) -> "Adapter":
        stock = copy(self.stock)
        stock.weights = [each.to(like) if isinstance(each, Tensor) else each for each in stock.weights]
        return replace(self, stock=stock)

    def add(self, x: Tensor, out: Tensor, mask: Tensor) -> None:
        """Adds to a layer's output in place. `mask` has the output's axes, with one channel."""
        stock = self.stock
        if stock.is_conv:
            out.addcmul_(stock.h(x, out), mask)
        elif isinstance(stock, LoRAAdapter) and not self.reorder and out.is_contiguous():
            # Masking between the two matrices makes no tensor of the output's size.
            up, down, alpha = stock.weights[:3]
            hidden = (functional.linear(x[..., self.inputs], down) * mask).flatten(0, -2)
            scale = stock.multiplier * (1 if alpha is None else alpha / len(down))
            out.view(-1, out.shape[-1])[:, self.outputs].addmm_(hidden, up.T, alpha=scale)
        else:
            added = stock.h(x[..., self.inputs], out)
            if self.reorder:
                added = self.reorder(added.movedim(-1, 0)).movedim(0, -1)
            out[..., self.outputs].addcmul_(added, mask)


type Adapters = dict[str, list[Adapter]]  # by the layer's name


class Loaded(NamedTuple):
    model: Adapters
    encoder: Adapters
    left_out: int  # tensors of the file that fit nothing here, or that no mask can confine


def load_adapters(
    name: str,
    weights: dict[str, Tensor],
    model: nn.Module,
    encoder: nn.Module,
    strengths: tuple[float, float],
) -> Loaded:
    """`model` and `encoder` are the networks that a MODEL and a CLIP hold."""
    weights = comfy.lora_convert.convert_lora(weights)
    key_maps = comfy.lora.model_lora_keys_unet(model, {}), comfy.lora.model_lora_keys_clip(encoder, {})
    in_model, in_encoder = (
        _fitted(name, comfy.lora.load_lora(weights, keys, log_missing=False), network, strength)
        for keys, network, strength in zip(key_maps, (model, encoder), strengths, strict=True)
    )
    adapters = (adapter for layer in (*in_model.values(), *in_encoder.values()) for adapter in layer)
    # ComfyUI gives the adapters of one file the same set of keys.
    used = set().union(*{id(each.stock.loaded_keys): each.stock.loaded_keys for each in adapters}.values())
    left_out = sum(key not in used or key.endswith((".diff", ".diff_b", "_norm")) for key in weights)
    if not in_model and (left_out or not in_encoder):
        raise _for_another_model(name, model, "none of its layers is in")
    return Loaded(in_model if strengths[0] else {}, in_encoder if strengths[1] else {}, left_out)


def _fitted(name: str, patches: Mapping[Any, Any], network: nn.Module, strength: float) -> Adapters:
    layers = dict(network.named_modules())
    adapters: Adapters = {}
    for target, stock in patches.items():
        key, *how = [target] if isinstance(target, str) else target
        offset, reorder = [*how, None, None][:2]
        path = key.removesuffix(".weight")
        if not isinstance(stock, WeightAdapterBase) or not (shape := _shape_of(layers.get(path))):
            continue
        if type(stock) not in DORA_SCALE or stock.weights[DORA_SCALE[type(stock)]] is not None:
            kind = "DoRA" if type(stock) in DORA_SCALE else type(stock).__name__.removesuffix("Adapter")
            raise ValueError(
                f"{name} is of the kind {kind}, which reshapes the model's own weights and so cannot be "
                "confined. Use a LoRA, LoCon, LoHa or LoKr file, or load this one with Load LoRA."
            )
        cuts = [slice(None), slice(None)]
        if offset:
            axis, start, length = offset
            cuts[axis], shape[axis] = slice(start, start + length), length
        if _size_of(stock) != (shape[0], math.prod(shape[1:])):
            raise _for_another_model(name, network, f"its layer {path} has another size in")
        scale = _normalise(stock, shape)
        BypassForwardHook(layers[path], stock, strength * scale)  # It tells the adapter about its layer.
        adapters.setdefault(path, []).append(Adapter(stock, cuts[1], cuts[0], reorder))
    return adapters


def _shape_of(layer: Any) -> list[int] | None:
    """Of its weight, without reading it: a quantised weight is packed."""
    if hasattr(layer, "in_features"):
        return [layer.out_features, layer.in_features]
    if isinstance(layer, nn.Conv2d):
        return [layer.out_channels, layer.in_channels, *layer.kernel_size]
    return None


def _size_of(stock: WeightAdapterBase) -> tuple[int, int]:
    """The rows and columns of the matrix that it adds."""

    def product(left: Tensor, right: Tensor, core: Tensor | None, rows: int = 1) -> tuple[int, int]:
        if core is None:
            return len(left), right[0].numel()
        return left.shape[rows], right[0].numel() * core[0, 0].numel()

    if isinstance(stock, LoRAAdapter):
        return product(stock.weights[0], stock.weights[1], stock.weights[3], rows=0)
    if isinstance(stock, LoHaAdapter):
        return product(stock.weights[0], stock.weights[1], stock.weights[5])
    w1, w2, _, w1_a, w1_b, w2_a, w2_b, core, _ = stock.weights
    first = product(w1_a, w1_b, None) if w1 is None else product(w1, w1, None)
    second = product(w2_a, w2_b, core) if w2 is None else product(w2, w2, None)
    return first[0] * second[0], first[1] * second[1]


def _normalise(stock: WeightAdapterBase, shape: list[int]) -> float:
    """ComfyUI merges more forms of file than it can run unmerged. Gives any scale that was taken out."""
    if isinstance(stock, LoKrAdapter):
        w1, w2, alpha, w1_a, w1_b, w2_a, w2_b, core, _ = stock.weights
        rank = len(w2_b) if w2 is None else len(w1_b) if w1 is None else None
        w1 = w1_a.float() @ w1_b.float() if w1 is None else w1
        second = LoKrAdapter(set(), (torch.ones(1, 1), w2, None, None, None, w2_a, w2_b, core, None))
        empty = torch.zeros(shape[0] // len(w1), shape[1] // w1.shape[1], *shape[2:])
        stock.weights = w1, second.calculate_weight(empty, "", 1.0, 1.0, None, lambda w: w), *[None] * 7
        return alpha / rank if rank and alpha is not None else 1.0
    if len(shape) == 2:  # Some trainers store a linear layer as a 1×1 convolution.
        stock.weights = [each.flatten(1) if isinstance(each, Tensor) else each for each in stock.weights]
    return 1.0


def _for_another_model(name: str, network: nn.Module, reason: str) -> ValueError:
    config = getattr(network, "model_config", None)
    kind = f"{type(config).__name__} model" if config else "text encoder"
    return ValueError(
        f"{name} was made for another model: {reason} this {kind}. Choose a LoRA that was trained for this "
        "model, or the checkpoint that this LoRA was trained on."
    )
