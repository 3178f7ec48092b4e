"""Has the model paint over a draft, and over nothing else."""

from dataclasses import replace
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from ....pico_core.repair.draft import Draft
from ..sampling.job import Job
from ..sampling.renderer import Renderer

START = 0.45  # of the noise schedule. A later start leaves seams on real models.
RELEASE = 0.75  # Pasted things are held until here, while the picture settles round them.
STEPS = 8
HELD = 0.5  # their value in the noise mask


def inpainted(renderer: Renderer, job: Job, samples: Tensor, draft: Draft) -> Tensor:
    """Outside the draft's changes, the result is `samples` exactly."""
    changed, held = (
        functional.adaptive_max_pool2d(mask[None].float(), samples.shape[-2:]) > 0
        for mask in (draft.changed, draft.placed)
    )
    masked = replace(
        job,
        latent=renderer.encode(draft.image).where(changed, samples),
        mask=changed * torch.where(held, HELD, 1),
        options={**job.options, "denoise_mask_function": partial(_released, job.sigma_at(RELEASE))},
    )
    return renderer.sample(masked).where(changed, samples)


def _released(release: float, sigma: Tensor, mask: Tensor, extra_options: dict[str, Any]) -> Tensor:
    return (mask > (sigma[0] > release) * (HELD + 1) / 2).to(mask)
