"""Starting noise, drawn exactly as the stock KSampler draws it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import comfy.sample
import torch
from comfy.model_patcher import ModelPatcher
from torch import Tensor

from ...pico_core.picking.ranking import Ranking

type Latent = dict[str, Any]
SIZE_HINTS = ("downscale_ratio_spacial", "downscale_ratio_temporal")


def fitted(latent: Latent, model: ModelPatcher) -> Latent:
    """An empty latent takes the model's channels and scale. Noise must be drawn after this."""
    hints = {name: latent[name] for name in SIZE_HINTS if name in latent}
    samples = comfy.sample.fix_empty_latent_channels(model, latent["samples"], **hints)
    return {key: value for key, value in latent.items() if key not in hints} | {"samples": samples}


def noise_of_each(seeds: Sequence[int], latent: Latent) -> Tensor:
    """One row a seed, each drawn alone. In a stock batch, only the first row has a seed of its own."""
    index = latent["batch_index"][:1] if "batch_index" in latent else None
    return torch.cat([comfy.sample.prepare_noise(latent["samples"][:1], seed, index) for seed in seeds])


@dataclass(frozen=True)
class PickedNoise:
    """ComfyUI's NOISE. A batch takes one seed an image, down the ranking."""

    ranking: Ranking
    rank: int = 1

    def __post_init__(self) -> None:
        if not 1 <= self.rank <= len(self.ranking.seeds):
            raise ValueError(
                f"Rank {self.rank} was asked for, but the ranking holds {len(self.ranking.seeds)} seeds. "
                "Choose a lower rank, or raise ratio in PiCo Noise Candidates."
            )

    @property
    def seeds(self) -> tuple[int, ...]:
        return self.ranking.seeds[self.rank - 1 :]

    @property
    def seed(self) -> int:
        return self.seeds[0]

    def seeds_for(self, images: int) -> tuple[int, ...]:
        if self.ranking.shape is None:
            return (self.seed,)
        if images > len(self.seeds):
            raise ValueError(
                f"The latent holds {images} images, but only {len(self.seeds)} ranked seeds are left for it. "
                "Raise images or ratio in PiCo Noise Candidates."
            )
        return self.seeds[:images]

    def generate_noise(self, latent: Latent) -> Tensor:
        images, *shape = latent["samples"].shape
        if self.ranking.shape is None:
            return comfy.sample.prepare_noise(latent["samples"], self.seed, latent.get("batch_index"))
        if tuple(shape) != self.ranking.shape:
            raise ValueError(
                f"The noise was picked for a latent of shape {self.ranking.shape}, but this one is "
                f"{tuple(shape)}, where the same seed gives another image. Connect one latent to the scorer "
                "and the sampler."
            )
        return noise_of_each(self.seeds_for(images), latent)
