"""What one call of each full-size network costs, counted on shapes alone."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

import comfy.ops
import torch
from comfy.ldm.lumina.model import NextDiT
from comfy.ldm.modules.diffusionmodules.model import Decoder, Encoder
from comfy.ldm.modules.diffusionmodules.openaimodel import UNetModel
from torch._subclasses import FakeTensorMode
from transformers import CLIPSegConfig, CLIPSegForImageSegmentation

from ...nodes.host.control.tinting import PATCH
from ..harness.architectures import FULL_UNETS, FULL_VAE
from ..harness.transformer_architectures import FULL_Z_IMAGE
from .operations import flop_counter

CELLS = 128  # the side of the latent at 1024²
TEXT_TOKENS = 32  # Z-Image pads a short prompt to this.


class Prices(NamedTuple):
    """In TFLOP, for one image at 1024². A fresh install has no tiny decoder, so every decode is the VAE's."""

    evaluation: float
    edit: float  # what the control adds to an evaluation
    decode: float
    encode: float
    patch: float  # encoding one of the control's colour patches
    vision: float  # CLIPSeg's pass over an image
    query: float  # and its decoder, for each concept


@cache
def full_size_prices(miniature: str) -> Prices:
    """SDXL's for unet, and Z-Image's for turbo."""
    with FakeTensorMode(allow_non_fake_inputs=True), torch.device("cpu"):
        if miniature == "unet":
            return Prices(_sdxl(), 0.0, *_vae(channels=4), *_clipseg())
        # The control runs each joint attention once more, for the image's queries.
        pixels = (CELLS // 2) ** 2
        edit = FULL_Z_IMAGE["n_layers"] * 4 * pixels * (pixels + TEXT_TOKENS) * FULL_Z_IMAGE["dim"] / 1e12
        return Prices(_z_image(), edit, *_vae(channels=16), *_clipseg())


@cache
def lora_price(rank: int, loras: int) -> float:
    """What unmerged LoRAs in every linear and convolutional layer add to an evaluation of SDXL."""
    operations = []

    def count(name: str, layer: Any, _: object, out: torch.Tensor) -> None:
        outputs, inputs = len(layer.weight), layer.weight[0].numel()
        operations.append(2 * out.numel() // outputs * rank * (inputs + outputs))
        if name.endswith("attn2.to_q"):  # Each LoRA widens cross-attention by its own heads.
            operations.append(4 * out.numel() * 77)

    def watch(unet: UNetModel) -> None:
        for name, layer in unet.named_modules():
            if isinstance(layer, torch.nn.Linear | torch.nn.Conv2d):
                layer.register_forward_hook(partial(count, name))

    with FakeTensorMode(allow_non_fake_inputs=True), torch.device("cpu"):
        _sdxl(watch)
    return loras * sum(operations) / 1e12


def _count(call: Callable[[], object]) -> float:
    with torch.no_grad(), flop_counter() as counter:
        call()
    return counter.get_total_flops() / 1e12


def _sdxl(prepare: Callable[[UNetModel], object] = id) -> float:
    unet = UNetModel(32, 4, 320, 4, num_head_channels=64, use_spatial_transformer=True, **FULL_UNETS["SDXL"])
    prepare(unet)
    inputs = torch.empty(1, 4, CELLS, CELLS), torch.empty(1), torch.empty(1, 77, 2048), torch.empty(1, 2816)
    return _count(lambda: unet(*inputs, transformer_options={}))


def _z_image() -> float:
    network = NextDiT(**FULL_Z_IMAGE, operations=comfy.ops.disable_weight_init)
    inputs = (
        torch.empty(1, 16, CELLS, CELLS),
        torch.empty(1),
        torch.empty(1, TEXT_TOKENS, FULL_Z_IMAGE["cap_feat_dim"]),
    )
    return _count(lambda: network(*inputs, TEXT_TOKENS, transformer_options={}))


def _vae(channels: int) -> tuple[float, float, float]:
    layers = FULL_VAE | {"z_channels": channels}
    decoder, encoder = Decoder(**layers), Encoder(**layers)
    return (
        _count(lambda: decoder(torch.empty(1, channels, CELLS, CELLS))),
        _count(lambda: encoder(torch.empty(1, 3, 8 * CELLS, 8 * CELLS))),
        _count(lambda: encoder(torch.empty(1, 3, PATCH, PATCH))),
    )


def _clipseg() -> tuple[float, float]:
    config = CLIPSegConfig(vision_config={"patch_size": 16}, use_complex_transposed_convolution=True)
    network, pixels = CLIPSegForImageSegmentation(config), torch.empty(1, 3, 352, 352)
    taps = [torch.empty(1, 22**2 + 1, 768)] * len(config.extract_layers)
    return (
        _count(lambda: network.clip.vision_model(pixels, interpolate_pos_encoding=True)),
        _count(lambda: network.decoder(taps, torch.empty(1, config.projection_dim))),
    )
