"""The trained miniature as ComfyUI's own MODEL, CLIP and VAE objects."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import comfy.model_management as memory
import comfy.sd
import torch
from comfy.model_base import BaseModel
from comfy.model_patcher import ModelPatcher
from safetensors.torch import load_file

from . import files
from .architecture import TOKEN_TABLE, build_clip, build_unet
from .autoencoder import Autoencoder
from .flux import T5_TABLE, build_flux, build_flux_clip

type Models = tuple[ModelPatcher, comfy.sd.CLIP, comfy.sd.VAE]


class Miniature(NamedTuple):
    load: Callable[..., Models]
    sampling: dict[str, Any]  # the KSampler's inputs at which it is measured


def load_unet(folder: Path = files.WEIGHTS) -> Models:
    return (
        load_model(build_unet(), folder / files.UNET),
        load_clip(folder, files.WEAK_ENCODER),
        load_vae(folder),
    )


def load_turbo(folder: Path = files.WEIGHTS) -> Models:
    return load_model(build_flux(), folder / files.TURBO), load_flux_clip(folder), load_vae(folder)


MINIATURES = {
    "unet": Miniature(load_unet, {"steps": 30, "cfg": 1.7, "scheduler": "normal"}),
    "turbo": Miniature(load_turbo, {"steps": 8, "cfg": 1.0, "scheduler": "simple"}),
}


def load_model(model: BaseModel, file: Path) -> ModelPatcher:
    model.diffusion_model.load_state_dict(load_file(file))
    return ModelPatcher(model, memory.get_torch_device(), memory.unet_offload_device())


def load_clip(folder: Path = files.WEIGHTS, name: str = files.TEXT_ENCODER) -> comfy.sd.CLIP:
    clip = build_clip()
    clip.cond_stage_model.load_state_dict(_encoder_weights(clip, folder / name, TOKEN_TABLE))
    return clip


def load_flux_clip(folder: Path = files.WEIGHTS) -> comfy.sd.CLIP:
    clip = build_flux_clip()
    clip.cond_stage_model.load_state_dict(
        _encoder_weights(clip, folder / files.TEXT_ENCODER, TOKEN_TABLE)
        | _encoder_weights(clip, folder / files.T5, T5_TABLE)
    )
    return clip


def _encoder_weights(clip: comfy.sd.CLIP, file: Path, table_name: str) -> dict[str, torch.Tensor]:
    """The file holds the token table's trained rows only. All other words share a row of zeros."""
    weights = load_file(file)
    table = torch.zeros(clip.get_sd()[table_name].shape)
    table[weights.pop("known_tokens")] = weights[table_name].float()
    return {**weights, table_name: table}


def load_vae(folder: Path = files.WEIGHTS) -> comfy.sd.VAE:
    return as_vae(Autoencoder(), folder / files.DECODER)


def as_vae(autoencoder: torch.nn.Module, file: Path) -> comfy.sd.VAE:
    """The host's smallest decoder costs more than this UNet, so ours goes into an empty VAE object."""
    autoencoder.eval().requires_grad_(False).load_state_dict(load_file(file))
    vae = comfy.sd.VAE(sd={})
    vae.first_stage_model = autoencoder
    vae.device, vae.output_device = memory.vae_device(), memory.intermediate_device()
    vae.vae_dtype = torch.float32
    vae.patcher = ModelPatcher(autoencoder, vae.device, memory.vae_offload_device())
    return vae
