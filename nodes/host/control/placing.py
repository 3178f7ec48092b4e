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
from ....pico_core.segmenting.cutout import grown
from ..sampling.holding import release_sigma
from ..sampling.renderer import Renderer

# At first a margin is held too, or the model draws its own copy of a thing against ours.
MARGIN, MARGIN_RELEASE = 0.3, 0.3  # of the things' size, and of the noise schedule
EARLIEST_RELEASE = 0.45  # By then the layout is settled.


@dataclass(frozen=True, eq=False)
class Anchor:
    """A PREDICT_NOISE wrapper, which puts the collage into each early prediction."""

    latents: Tensor  # as the sampler holds them
    releases: Tensor  # for each cell, the sigma from which the model is free there
    strength: float
    placed: Sequence[str]

    def __call__(self, executor: WrapperExecutor, x: Tensor, sigma: Tensor, *rest: Any) -> Tensor:
        denoised = executor(x, sigma, *rest)
        return denoised.lerp(self.latents, self.strength * (sigma[0] > self.releases))


def anchor(renderers: Sequence[Renderer], regions: Mapping[Thing, Tensor], strength: float) -> Anchor:
    """`renderers` has one for each image of the batch."""
    collages = zip(*(_collage(renderer, regions) for renderer in renderers), strict=True)
    latents, releases = (
        torch.cat(each).to(renderers[0].job.model.load_device, torch.float32) for each in collages
    )
    placed = [thing.name for thing in regions if all(renderer.solos[thing] for renderer in renderers)]
    return Anchor(latents, releases, strength, placed)


def _collage(renderer: Renderer, regions: Mapping[Thing, Tensor]) -> tuple[Tensor, Tensor]:
    job, releases = renderer.job, torch.full(renderer.job.latent.shape, torch.inf)
    renderer.draw_alone(list(regions), together=False)
    pictures = {thing: (solo.image, solo.instances) for thing in regions if (solo := renderer.solos[thing])}
    if not pictures:
        return torch.zeros_like(releases), releases
    image, things = collage(pictures, regions)
    near, held = (
        functional.adaptive_max_pool2d(mask[None].float(), releases.shape[-2:]) > 0
        for mask in (grown(things, MARGIN), things)
    )
    releases.masked_fill_(near, job.sigma_at(MARGIN_RELEASE))
    releases.masked_fill_(held, release_sigma(job, held, EARLIEST_RELEASE))
    return job.model.model.process_latent_in(renderer.encode(image)), releases
