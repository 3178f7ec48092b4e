"""Quick previews of candidate seeds, with the user's own model, sampler, LoRAs and ControlNets."""

from collections.abc import Callable, Collection
from dataclasses import replace

import comfy.samplers
from torch import Tensor

from ....pico_core.checking.check import check
from ....pico_core.concepts import Concept
from ....pico_core.picking.methods import PickingMethod
from ....pico_core.picking.search import Scorer
from ..sampling.job import Job
from ..sampling.renderer import Renderer


class SeedPreviewer:
    def __init__(
        self, renderer: Renderer, method: PickingMethod, seeded: Callable[[int], Job] | None = None
    ) -> None:
        """`seeded` gives the job for a seed, if that is not the renderer's with stock noise."""
        self._renderer, self._seeded = renderer, seeded or renderer.job.reseeded
        self.plan = method.plan(renderer.job.steps)
        prompt = renderer.prompt
        self.scorer = Scorer(
            method, renderer.segmenter, prompt.text, prompt.concepts, prompt.requirements, renderer.unseeable
        )

    def preview(self, seed: int, alone: Concept | None = None) -> Tensor:
        job, (steps, timesteps) = self._seeded(seed), self.plan
        if alone:
            job = job.with_text(alone.phrase, self._renderer.prompt.clip)
        return self._renderer.preview(_as_ddim(job, steps, timesteps) if timesteps else job.previewing(steps))

    def unseeable(self, image: Tensor) -> Collection[str]:
        renderer = self._renderer
        renderer.draw_alone(check(image, renderer.prompt.requirements, renderer.segmenter).missing)
        return renderer.unseeable


def _as_ddim(job: Job, steps: Collection[int], timesteps: int) -> Job:
    """Euler's method is DDIM. For image to image, the steps are fitted to what is left of the schedule."""
    schedule = comfy.samplers.calculate_sigmas(
        job.model.get_model_object("model_sampling"), "simple", timesteps
    )
    skipped = int((schedule - job.sigmas[0].cpu()).abs().argmin()) if job.latent.any() else 0
    sigmas = schedule[[*(int(skipped + step * (1 - skipped / timesteps)) for step in steps), -1]]
    return replace(job, sampler=comfy.samplers.sampler_object("euler"), sigmas=sigmas)
