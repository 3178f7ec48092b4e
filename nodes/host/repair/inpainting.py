"""Has the model paint over a draft, and over nothing else."""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import torch
from comfy.patcher_extension import WrapperExecutor, WrappersMP
from torch import Tensor
from torch.nn import functional

from ....pico_core.repair.draft import Draft
from ..sampling.holding import release_sigma
from ..sampling.job import Job
from ..sampling.renderer import Renderer


class Freedom(NamedTuple):
    """How much the model may change a draft."""

    start: float  # as a share of the noise schedule
    looseness: float  # of the hold on pasted things, while the picture settles round them


# The freest blends best, and comes first. The model may undo the edit, so later tries hold it tighter.
FREEDOMS = (Freedom(0.5, 1.0), Freedom(0.62, 0.35), Freedom(0.72, 0.2))
SETTLING = 0.1  # of the noise schedule: the least time that they are held
TONE = 1 / 16  # of the image's side: the radius over which the ground's tone is taken
STEPS = 8
HELD = 0.5  # their value in the noise mask


def inpainted(renderer: Renderer, job: Job, samples: Tensor, draft: Draft, freedom: Freedom) -> Tensor:
    """Outside the draft's changes, the result is `samples` exactly."""
    changed, held = (
        functional.adaptive_max_pool2d(mask[None].float(), samples.shape[-2:]) > 0
        for mask in (draft.changed, draft.placed)
    )
    release = release_sigma(job, held, freedom.start + SETTLING, freedom.looseness)
    latent = renderer.encode(draft.image).where(changed, samples)
    masked = replace(
        job,
        latent=latent,
        mask=changed * torch.where(held, HELD, 1),
        options={**job.options, "denoise_mask_function": partial(_released, release)},
    )
    drafted, ground = job.model.model.process_latent_in(latent), changed & ~held
    toned = partial(_toned, *(each.to(job.model.load_device, torch.float32) for each in (drafted, ground)))
    return renderer.sample(masked.wrapped(WrappersMP.PREDICT_NOISE, toned)).where(changed, samples)


def _toned(drafted: Tensor, ground: Tensor, executor: WrapperExecutor, *args: Any) -> Tensor:
    """Inpainted patches drift in colour. The model draws the ground's detail, in the draft's tone."""
    denoised, radius = executor(*args), max(round(TONE * max(ground.shape)), 1)

    def blurred(maps: Tensor) -> Tensor:
        return functional.avg_pool2d(maps.flatten(0, -3), 2 * radius + 1, 1, radius).view(maps.shape)

    return denoised + ground * blurred(ground * (drafted - denoised)) / blurred(ground).clamp(min=1e-6)


def _released(release: float, sigma: Tensor, mask: Tensor, extra_options: dict[str, Any]) -> Tensor:
    return (mask > (sigma[0] > release) * (HELD + 1) / 2).to(mask)
