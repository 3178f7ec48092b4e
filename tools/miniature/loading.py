"""The trained miniature as ComfyUI's own MODEL, CLIP and VAE objects."""

from pathlib import Path

import comfy.model_management as memory
import comfy.sd
import torch
from comfy.model_patcher import ModelPatcher
from safetensors.torch import load_file

from . import files
from .architecture import RECIPES, TOKEN_TABLE, build_clip, build_denoiser
from .autoencoder import Autoencoder


def load_model(recipe_name: str = "first", folder: Path = files.WEIGHTS) -> ModelPatcher:
    model = build_denoiser(RECIPES[recipe_name])
    model.diffusion_model.load_state_dict(load_file(folder / files.denoiser_file(recipe_name)))
    return ModelPatcher(model, memory.get_torch_device(), memory.unet_offload_device())


def load_clip(folder: Path = files.WEIGHTS) -> comfy.sd.CLIP:
    """The file holds the token table's trained rows only. All other words share a row of zeros."""
    clip = build_clip()
    weights = load_file(folder / files.TEXT_ENCODER)
    table = torch.zeros(clip.get_sd()[TOKEN_TABLE].shape)
    table[weights.pop("known_tokens")] = weights[TOKEN_TABLE].float()
    clip.cond_stage_model.load_state_dict({**weights, TOKEN_TABLE: table})
    return clip


def load_vae(folder: Path = files.WEIGHTS) -> comfy.sd.VAE:
    """The host's smallest decoder costs more than this UNet, so ours goes into an empty VAE object."""
    autoencoder = Autoencoder().eval().requires_grad_(False)
    autoencoder.load_state_dict(load_file(folder / files.DECODER))
    vae = comfy.sd.VAE(sd={})
    vae.first_stage_model = autoencoder
    vae.device, vae.output_device = memory.vae_device(), memory.intermediate_device()
    vae.vae_dtype = torch.float32
    vae.patcher = ModelPatcher(autoencoder, vae.device, memory.vae_offload_device())
    return vae
