"""The miniature's latent space: 4 channels at an eighth of the image's side, as Stable Diffusion has."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .scenes import GROUND

DOWNSCALE = 8


def to_latent(images: Tensor, downscale: int = DOWNSCALE) -> Tensor:
    """Mean colour against the ground, and how much is not ground. Fixed, so it needs no training."""
    colour = images - images.new_tensor(GROUND).view(3, 1, 1)
    covered = (colour.abs().amax(dim=1, keepdim=True) / 0.6).clamp(max=1)
    return functional.avg_pool2d(torch.cat([2 * colour, 1.5 * covered], dim=1), downscale)


class Autoencoder(nn.Module):
    """Images are [batch, 3, height, width] in -1..1, as the host's VAE object passes them."""

    def __init__(self, width: int = 48) -> None:
        super().__init__()
        self.decoder = nn.Sequential(
            *_convolution(4, width),
            *_convolution(width, width),
            *_convolution(width, width),
            nn.Conv2d(width, 3 * DOWNSCALE**2, 1),
            nn.PixelShuffle(DOWNSCALE),
        )

    def encode(self, images: Tensor) -> Tensor:
        return to_latent(images / 2 + 0.5)

    def decode(self, latents: Tensor) -> Tensor:
        return self.decoder(latents)


def _convolution(inputs: int, outputs: int) -> list[nn.Module]:
    return [nn.Conv2d(inputs, outputs, 3, padding=1), nn.SiLU()]
