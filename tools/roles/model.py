"""The relation miniature's parts: ComfyUI's own UNet and text encoder, and the image half of its CLIP."""

from pathlib import Path

import comfy.model_management as memory
from comfy.model_patcher import ModelPatcher
from safetensors.torch import load_file
from torch import nn

from ..miniature.architecture import TEXT_WIDTH, Recipe, build_denoiser

WEIGHTS = Path(__file__).parent / "weights"
UNET, IMAGE_ENCODER = "unet.safetensors", "image_encoder.safetensors"
RECIPE = Recipe(seed=3, steps=5000, dropped=0, swapped=0, channel_mult=(1, 2), attention=(0, 1), heads=4)


def build_image_encoder() -> nn.Module:
    """From a latent to the space of the text encoder's pooled output."""
    layers: list[nn.Module] = []
    for inputs, outputs in ((4, 32), (32, 64), (64, 64)):
        layers += [nn.Conv2d(inputs, outputs, 4, stride=2, padding=1), nn.GroupNorm(4, outputs), nn.SiLU()]
    return nn.Sequential(*layers, nn.Flatten(), nn.Linear(4 * 64, TEXT_WIDTH))


def load_image_encoder(folder: Path = WEIGHTS) -> nn.Module:
    encoder = build_image_encoder().requires_grad_(False)
    encoder.load_state_dict(load_file(folder / IMAGE_ENCODER))
    return encoder


def load_model(folder: Path = WEIGHTS) -> ModelPatcher:
    model = build_denoiser(RECIPE)
    model.diffusion_model.load_state_dict(load_file(folder / UNET))
    return ModelPatcher(model, memory.get_torch_device(), memory.unet_offload_device())
