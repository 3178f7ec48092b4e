"""The policy with repair as its only fix, for an image that is already finished."""

from typing import NamedTuple

import comfy.utils
from comfy.model_patcher import ModelPatcher
from comfy.sd import VAE
from torch import Tensor

from ....pico_core.auto.budget import Budget
from ....pico_core.auto.policy import Attempt, Outcome
from ....pico_core.checking.check import check
from ....pico_core.segmenting.segmenter import Segmenter
from ..models.decoders import choose_decoder
from ..repair.finished import working_copy
from ..repair.repairs import repairs
from ..sampling.job import Job, SamplerSettings
from ..sampling.renderer import Renderer
from ..text.conditioning import Conditioning
from ..text.prompt import ParsedPrompt
from .fixes import REPAIRS
from .mending import mended


class RepairInputs(NamedTuple):
    model: ModelPatcher
    vae: VAE
    positive: Conditioning
    negative: Conditioning
    prompt: ParsedPrompt
    segmenter: Segmenter
    settings: SamplerSettings
    seed: int


def repaired(images: Tensor, inputs: RepairInputs) -> list[tuple[Outcome, float]]:
    """Each image's outcome, and its cost as a multiple of a plain render."""
    model, vae, positive, negative, prompt, segmenter, settings, seed = inputs
    decoder, per_step = choose_decoder(model, vae, tiny=True), 1 + (settings.cfg != 1 and bool(negative))
    progress, results = comfy.utils.ProgressBar(len(images)), []
    for row, image in enumerate(map(working_copy, images)):
        verdict, budget = check(image, prompt.requirements, segmenter), Budget()
        outcome = Outcome(Attempt(image.new_empty(0), image, verdict))
        if not verdict.passed:
            samples = vae.encode(image[None]).cpu().float()
            job = Job.of(model, positive, negative, {"samples": samples}, settings).reseeded(seed)
            renderer = Renderer(job.with_hints_of(row), prompt, vae, decoder, segmenter, budget, per_step)
            outcome = mended(renderer, Outcome(Attempt(samples, image, verdict)), repairs(renderer, REPAIRS))
        results.append((outcome, budget.spent / (per_step * settings.steps)))
        progress.update(1)
    return results
