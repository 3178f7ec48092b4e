"""An OUTER_SAMPLE wrapper: render as usual, check, and mend what is wrong."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import comfy.samplers
import comfy.utils
import torch
from comfy.model_patcher import ModelPatcher
from comfy.patcher_extension import WrapperExecutor, WrappersMP, add_wrapper_with_key
from comfy.sd import VAE
from torch import Tensor

from ....pico_core.auto.budget import Budget
from ....pico_core.auto.policy import Outcome
from ....pico_core.checking.requirements import INSTRUCTION
from ....pico_core.report import Line
from ....pico_core.segmenting.segmenter import Segmenter
from ..displays import lines_display, outcomes_display
from ..models.decoders import choose_decoder
from ..models.default_segmenter import default_segmenter
from ..panels import show_later
from ..roles.warning import role_warning
from ..run_log import log_of
from ..sampling.cost import EvaluationCounter
from ..sampling.job import EXTRA_RUN, Job
from ..sampling.renderer import Renderer
from ..text.prompt import ParsedPrompt
from ..text.sources import prompt_in
from .fixes import fixes
from .mending import explained, mended

KEY = "pico_auto"
CALLBACK = 5  # among an OUTER_SAMPLE wrapper's arguments


@dataclass(frozen=True, eq=False)
class AutoSettings:
    vae: VAE
    segmenter: Segmenter | None
    concepts: ParsedPrompt | None
    max_cost: float
    new_seed: bool
    node_id: str | None


class CannotActError(Exception):
    """The message says why."""


def with_auto(model: ModelPatcher, settings: AutoSettings) -> ModelPatcher:
    patched = model.clone()
    patched.remove_wrappers_with_key(WrappersMP.OUTER_SAMPLE, KEY)
    patched.add_wrapper_with_key(WrappersMP.OUTER_SAMPLE, KEY, partial(_sample, settings))
    return patched


def _sample(settings: AutoSettings, executor: WrapperExecutor, *args: Any, **kwargs: Any) -> Tensor:
    options, counter = executor.class_obj.model_options, EvaluationCounter()
    if options.get(EXTRA_RUN):
        return executor(*args, **kwargs)
    job = Job.intercepted(executor, args)
    job = replace(job, sigmas=job.sigmas.clone())
    add_wrapper_with_key(WrappersMP.APPLY_MODEL, KEY, counter, options, is_model_options=True)
    samples, log = executor(*args, **kwargs), log_of(options)
    try:
        prompt = _prompt(settings, job)
        results = _mend_batch(settings, job, prompt, samples.cpu(), counter.evaluations / len(samples))
        lines, display = outcomes_display(results, prompt.names, role_warning(prompt.parse))
    except Exception as error:
        reason = error if isinstance(error, CannotActError) else explained(error)
        log.warn(text := f"Not checked: {reason}")
        show_later(settings.node_id, lines_display([Line(text)], []))
        return samples
    log.lines, log.names, log.check = [*lines, *log.lines], prompt.names, None
    log.outcomes = [outcome for outcome, _ in results]
    show_later(settings.node_id, display)
    if not any(outcome.kept for outcome in log.outcomes):
        return samples
    samples = torch.cat([outcome.best.samples for outcome in log.outcomes]).to(samples)
    if callback := args[CALLBACK]:  # SamplerCustom takes its second output from the last call.
        latents = job.model.model.process_latent_in(samples)
        callback(job.steps - 1, latents, latents, job.steps)
    return samples


def _prompt(settings: AutoSettings, job: Job) -> ParsedPrompt:
    if not job.is_one_picture:
        raise CannotActError("PiCo Auto works on still images, and this is a video or something else.")
    if job.sigmas[-1] > job.sigma_at(0.99):
        raise CannotActError("a run that leaves noise for a later sampler, which needs this model too.")
    if job.refines:
        raise CannotActError("a pass that refines an image or a crop, as a hires pass or a detailer does.")
    # Of prompts that take turns, the last decides what the image shows.
    lasting = (
        context for context, entry in job.positive if context is not None and entry.get("end_percent", 1) >= 1
    )
    prompt = settings.concepts or prompt_in(lasting)
    if prompt is None:
        raise CannotActError(
            "no prompt reached PiCo Auto. Connect its clip output to the positive prompt's text encoder, "
            "and do not average that prompt with another."
        )
    if not prompt.concepts:
        raise CannotActError("no visible thing was found in the prompt. Name one in PiCo Concept Parser.")
    if any("reference_latents" in entry for _, entry in job.positive) and INSTRUCTION.search(prompt.text):
        raise CannotActError("an instruction to edit a picture, which also names things that should be gone.")
    return prompt


def _mend_batch(
    settings: AutoSettings, job: Job, prompt: ParsedPrompt, samples: Tensor, evaluations: float
) -> list[tuple[Outcome, float]]:
    """Each image's outcome, and its cost as a multiple of a plain render."""
    segmenter, decoder = (
        settings.segmenter or default_segmenter(),
        choose_decoder(job.model, settings.vae, tiny=True),
    )
    per_step, can_render = evaluations / job.steps, not job.starts_late
    if not can_render:
        job = _from_the_start(job)
    plain = max(per_step * job.steps, 1)
    extra = plain * (settings.max_cost - 1)
    progress, results = comfy.utils.ProgressBar(round(len(samples) * (plain + extra))), []
    for row, own in enumerate(samples.split(1)):
        budget = Budget(extra)
        advance = partial(_advance, progress, len(samples) * plain + row * extra, budget)
        renderer = Renderer(job.row(row), prompt, settings.vae, decoder, segmenter, budget, per_step, advance)
        outcome = mended(
            renderer, Outcome(renderer.checked(own)), fixes(renderer, settings.new_seed, can_render)
        )
        results.append((outcome, 1 + budget.spent / plain))
    progress.update_absolute(progress.total)
    return results


def _advance(progress: comfy.utils.ProgressBar, done: float, budget: Budget) -> None:
    progress.update_absolute(round(done + budget.spent))


def _from_the_start(job: Job) -> Job:
    """A later stage knows only the end of the schedule. This has the whole of it, at the same pace."""
    sampling = job.model.get_model_object("model_sampling")
    share = float(
        (comfy.samplers.calculate_sigmas(sampling, "simple", 100) <= job.sigmas[0].cpu()).float().mean()
    )
    steps = min(round(job.steps / max(share, 0.1)), 50)
    return replace(job, sigmas=comfy.samplers.calculate_sigmas(sampling, "simple", steps))
