"""Trains the flow model on the same faulty captions as the first UNet."""

import random
from functools import cache
from pathlib import Path

import comfy.model_management
import torch
from comfy.model_base import BaseModel
from torch import Tensor, nn
from torch.nn import functional

from ....pico_core.attention import attention_map, join_heads
from .. import files
from ..architecture import RECIPES
from ..flux import build_flux
from ..loading import load_flux_clip
from .denoiser import examples
from .loop import fit, initialise, save


def _plain_attention(_: object, q: Tensor, k: Tensor, v: Tensor, *args: object, **kwargs: object) -> Tensor:
    """On a CPU, the fused kernels are slow to differentiate."""
    return join_heads(attention_map(q, k) @ v)


def untrained() -> BaseModel:
    model = build_flux()
    initialise(model.diffusion_model)
    for name, parameter in model.diffusion_model.named_parameters():
        if any(output in name for output in ("_mod.", "modulation.", "final_layer.")):
            parameter.detach().zero_()
    for module in model.diffusion_model.modules():
        if isinstance(module, nn.LayerNorm):  # The host adds residuals in place to what these have seen.
            module.register_forward_pre_hook(lambda _, inputs: inputs[0].clone())
    return model


def train(folder: Path, steps: int = 16000) -> None:
    torch.manual_seed(4)
    rng = random.Random(4)
    clip, model = load_flux_clip(folder), untrained()
    encode = cache(lambda text: clip.encode_from_tokens(clip.tokenize(text), return_pooled=True))
    comfy.model_management.in_training = True  # The host's fast rotary kernel has no gradient.
    options = {"optimized_attention_override": _plain_attention}

    def next_loss() -> Tensor:
        clean, captions = examples(RECIPES["first"], rng)
        with torch.no_grad():
            context, pooled = map(torch.cat, zip(*map(encode, captions), strict=True))
        sigma, noise = model.model_sampling.sigma(torch.rand(len(clean))), torch.randn_like(clean)
        noisy = clean.lerp(noise, sigma.view(-1, 1, 1, 1))
        with torch.autocast("cpu", torch.bfloat16):
            flow = model.diffusion_model(noisy, sigma, context, pooled, transformer_options=options)
        return functional.mse_loss(flow.float(), noise - clean)

    def checkpoint() -> None:
        save(model.diffusion_model.state_dict(), folder / files.FLUX)

    fit(model.diffusion_model, next_loss, steps, rate=3e-3, checkpoint=checkpoint)
    checkpoint()
