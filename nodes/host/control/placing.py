"""Places things: each is drawn alone, and held in its region while the picture's layout forms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from comfy.patcher_extension import WrapperExecutor
from torch import Tensor
from torch.nn import functional

from ....pico_core.checking.requirements import Thing
from ....pico_core.control.layout import collage
from ..sampling.renderer import Renderer

RELEASE = 0.45  # of the noise schedule. Held for longer, things look pasted on real models.


@dataclass(frozen=True, eq=False)
class Anchor:
    """A PREDICT_NOISE wrapper, which puts the collage into each early prediction."""

    latents: Tensor  # as the sampler holds them
    weights: Tensor
    release: float  # a sigma
    placed: Sequence[str]

    def __call__(self, executor: WrapperExecutor, x: Tensor, sigma: Tensor, *rest: Any) -> Tensor:
        denoised = executor(x, sigma, *rest)
        return denoised.lerp(self.latents, self.weights * (sigma[0] > self.release))


def anchor(renderers: Sequence[Renderer], regions: Mapping[Thing, Tensor], strength: float) -> Anchor:
    """`renderers` has one for each image of the batch."""
    job, latents, masks = renderers[0].job, [], []
    for renderer in renderers:
        renderer.draw_alone(list(regions), together=False)
        pictures = {
            thing: (solo.image, solo.instances) for thing in regions if (solo := renderer.solos[thing])
        }
        latent, held = torch.zeros_like(job.latent.cpu()), torch.zeros(1, 1)
        if pictures:
            image, held = collage(pictures, regions)
            latent = job.model.model.process_latent_in(renderer.encode(image))
        latents.append(latent)
        masks.append(functional.adaptive_max_pool2d(held[None].float(), latent.shape[-2:]).expand_as(latent))
    placed = [thing.name for thing in regions if all(renderer.solos[thing] for renderer in renderers)]
    on_device = (torch.cat(each).to(job.model.load_device, torch.float32) for each in (latents, masks))
    return Anchor(next(on_device), strength * next(on_device), job.sigma_at(RELEASE), placed)
