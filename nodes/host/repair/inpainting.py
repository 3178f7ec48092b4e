"""Has the model paint over a draft, and over nothing else."""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from ....pico_core.repair.draft import Draft
from ..sampling.job import Job
from ..sampling.renderer import Renderer


class Freedom(NamedTuple):
    """How much the model may change a draft, in shares of the noise schedule."""

    start: float
    release: float  # Pasted things are held until here, while the picture settles round them.


# The freest leaves no seam, and comes first. The model may undo the edit, so later tries hold it tighter.
FREEDOMS = (Freedom(0.5, 0.8), Freedom(0.62, 0.87), Freedom(0.72, 0.9))
STEPS = 8
HELD = 0.5  # their value in the noise mask


def inpainted(renderer: Renderer, job: Job, samples: Tensor, draft: Draft, release: float) -> Tensor:
    """Outside the draft's changes, the result is `samples` exactly."""
    changed, held = (
        functional.adaptive_max_pool2d(mask[None].float(), samples.shape[-2:]) > 0
        for mask in (draft.changed, draft.placed)
    )
    masked = replace(
        job,
        latent=renderer.encode(draft.image).where(changed, samples),
        mask=changed * torch.where(held, HELD, 1),
        options={**job.options, "denoise_mask_function": partial(_released, job.sigma_at(release))},
    )
    return renderer.sample(masked).where(changed, samples)


def _released(release: float, sigma: Tensor, mask: Tensor, extra_options: dict[str, Any]) -> Tensor:
    return (mask > (sigma[0] > release) * (HELD + 1) / 2).to(mask)
