"""Trains the decoder to draw sharp outlines from slightly noisy latents."""

import random
from pathlib import Path

import torch
from torch.nn import functional

from .. import files
from ..autoencoder import Autoencoder, to_latent
from ..scenes import paint, place, random_things
from .loop import fit, save


def train(folder: Path, steps: int = 3000) -> None:
    torch.manual_seed(0)
    rng = random.Random(0)
    autoencoder = Autoencoder()

    def next_loss() -> torch.Tensor:
        images = torch.stack([paint(place(rng, random_things(rng, 3))) for _ in range(12)])
        # Faded shapes must stay faded: early predictions of x0 are full of them.
        fade = (torch.rand(len(images), 1, 1, 1) * 3).clamp(max=1)
        latents = to_latent(images) * fade
        images = paint([]).lerp(images, fade)
        latents = latents + 0.08 * torch.rand_like(fade) * torch.randn_like(latents)
        return functional.mse_loss(autoencoder.decode(latents), images * 2 - 1)

    fit(autoencoder, next_loss, steps, rate=6e-3)
    save(autoencoder.state_dict(), folder / files.DECODER)
