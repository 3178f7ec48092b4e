"""The model families that the control works on, and where a transformer keeps its text and image tokens."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import comfy.supported_models
from comfy.ldm.modules.diffusionmodules.openaimodel import UNetModel
from comfy.model_base import BaseModel

SUPPORTED = "SD 1.5, SD 2.x, SDXL, SD3, Flux.1, Flux.2, Chroma, Krea 2, Z-Image, Qwen-Image and Anima"
ADVICE = "Picking still works: remove this node, and keep PiCo Noise Scorer."


class Layout(NamedTuple):
    """The attention calls in which the image reads the text. The text is the first of their keys."""

    queries: int
    keys: int
    grid: tuple[int, ...]
    pixels: slice  # among the queries
    every: int  # 2 when a block's self-attention comes first and has the same shapes


@dataclass(frozen=True)
class Transformer:
    patch_size: int
    joint: bool = True  # Text, image and reference images are one sequence, in that order.
    padded_to: int = 1  # The text and the image are each padded to a multiple of this.
    reads_references: Callable[[Mapping[str, Any]], bool] = lambda inputs: True

    def references(self, inputs: Mapping[str, Any]) -> list[Sequence[int]]:
        """The shapes of the reference latents that join the sequence, from the model's keyword inputs."""
        return [latent.shape for latent in inputs.get("ref_latents", ()) if self.reads_references(inputs)]

    def layout(self, text: int, latent: Sequence[int], references: Sequence[Sequence[int]]) -> Layout:
        """From the number of text tokens, and the shapes of the latent and of any reference latents."""
        grid = self._grid(latent)
        pixels = math.prod(grid)
        if not self.joint:
            return Layout(pixels, text, grid, slice(pixels), every=2 if pixels == text else 1)
        first = self._padded(text)
        length = first + self._padded(pixels) + sum(math.prod(self._grid(shape)) for shape in references)
        return Layout(length, length, grid, slice(first, first + pixels), every=1)

    def _grid(self, shape: Sequence[int]) -> tuple[int, ...]:
        return tuple(math.ceil(side / self.patch_size) for side in shape[-2:])

    def _padded(self, tokens: int) -> int:
        return math.ceil(tokens / self.padded_to) * self.padded_to


# By the host's name for the model, since unrelated families, such as LongCatImage, inherit from these.
TRANSFORMERS: dict[str, Callable[[Any], Transformer]] = {
    "SD3": lambda network: Transformer(network.patch_size),
    "Flux": lambda network: Transformer(network.patch_size),
    "FluxSchnell": lambda network: Transformer(network.patch_size),
    "FluxInpaint": lambda network: Transformer(network.patch_size),
    "Flux2": lambda network: Transformer(network.patch_size),
    "Chroma": lambda network: Transformer(network.patch_size, reads_references=lambda inputs: False),
    "Krea2": lambda network: Transformer(
        network.patch,
        reads_references=lambda inputs: bool(inputs.get("ref_latents_method", network.default_ref_method)),
    ),
    "ZImage": lambda network: Transformer(network.patch_size, padded_to=network.pad_tokens_multiple or 1),
    "QwenImage": lambda network: Transformer(network.patch_size),
    "Anima": lambda network: Transformer(network.patch_spatial, joint=False),
}


def transformer_of(model: BaseModel) -> Transformer | None:
    """None for a UNet. Any other model is refused."""
    network = getattr(model.diffusion_model, "_orig_mod", model.diffusion_model)  # inside torch.compile
    name = _host_name(model.model_config)
    if not any(kind.__module__.startswith("comfy.ldm.") for kind in type(network).__mro__):
        raise ValueError(
            f"This {name} model runs on another pack's network, {type(network).__name__}, whose attention "
            f"the control cannot reach. {ADVICE}"
        )
    if isinstance(network, UNetModel) and not network.use_temporal_resblocks:
        return None
    if name not in TRANSFORMERS:
        raise ValueError(f"{name} models are not supported: the control works on {SUPPORTED}. {ADVICE}")
    return TRANSFORMERS[name](network)


def _host_name(config: object) -> str:
    """Other packs' loaders subclass the host's description of a model."""
    kinds = type(config).__mro__
    return next((k for k in kinds if k.__module__ == comfy.supported_models.__name__), kinds[0]).__name__
