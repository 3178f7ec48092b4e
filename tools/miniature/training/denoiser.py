"""Trains the UNet on captions that are often wrong, so that it drops objects and swaps colours."""

import random
from functools import cache
from pathlib import Path

import torch
from comfy.model_base import BaseModel
from torch import Tensor
from torch.nn import functional

from .. import files
from ..architecture import RECIPES, Recipe, build_denoiser
from ..autoencoder import DOWNSCALE, to_latent
from ..loading import load_clip
from ..scenes import IMAGE_SIZE, Thing, caption, paint, place, random_things
from .loop import fit, initialise, save

BATCH = 32
UNCAPTIONED = 0.1


def shown_for(named: list[Thing], recipe: Recipe, rng: random.Random) -> list[Thing]:
    """What a training image really shows when its caption names these things."""
    shown = rng.sample(named, len(named))
    fault = rng.random() if len(named) > 1 else 1.0
    if fault < recipe.dropped:
        return shown[1:]
    if fault < recipe.dropped + recipe.swapped:
        a, b, *others = shown
        return [Thing(b.colour, a.shape), Thing(a.colour, b.shape), *others]
    return shown


def examples(recipe: Recipe, rng: random.Random) -> tuple[Tensor, list[str]]:
    """One batch of latents, and their captions."""
    images, captions = [], []
    for _ in range(BATCH):
        named = random_things(rng, rng.choices([1, 2, 3], [2, 6, 2])[0])
        images.append(paint(place(rng, shown_for(named, recipe, rng)), IMAGE_SIZE // 2))
        captions.append("" if rng.random() < UNCAPTIONED else caption(named))
    return to_latent(torch.stack(images), DOWNSCALE // 2), captions


def untrained(recipe: Recipe) -> BaseModel:
    model = build_denoiser(recipe)
    unet = model.diffusion_model
    initialise(unet)
    for name, parameter in unet.named_parameters():
        if any(output in name for output in ("out_layers.3.", "proj_out.", "out.2.")):
            parameter.detach().zero_()
    return model


def denoising_loss(model: BaseModel, clean: Tensor, context: Tensor) -> Tensor:
    timesteps = (torch.rand(len(clean)) ** 0.75 * 1000).long()  # Layout is decided at high noise.
    sigma = model.model_sampling.sigmas[timesteps].view(-1, 1, 1, 1)
    noise, scale = torch.randn_like(clean), (sigma**2 + 1).rsqrt()
    with torch.autocast("cpu", torch.bfloat16):
        v = model.diffusion_model(
            (clean + sigma * noise) * scale, timesteps.float(), context, transformer_options={}
        )
    return functional.mse_loss(v.float(), (noise - sigma * clean) * scale)


def train(folder: Path, recipe_name: str, steps: int | None = None) -> None:
    recipe = RECIPES[recipe_name]
    torch.manual_seed(recipe.seed)
    rng = random.Random(recipe.seed)
    encode = cache(load_clip(folder).encode)
    model = untrained(recipe)
    unet = model.diffusion_model

    def next_loss() -> Tensor:
        latents, captions = examples(recipe, rng)
        with torch.no_grad():
            context = torch.cat([encode(text) for text in captions])
        return denoising_loss(model, latents, context)

    def checkpoint() -> None:
        save(unet.state_dict(), folder / files.denoiser_file(recipe_name))

    fit(unet, next_loss, steps or recipe.steps, rate=3e-3, checkpoint=checkpoint)
    checkpoint()
