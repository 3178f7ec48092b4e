"""Rendering each starting noise, exactly as the stock KSampler would."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice
from typing import Any, NamedTuple

import comfy.model_management
import latent_preview
import torch
from comfy.model_patcher import ModelPatcher
from comfy.patcher_extension import WrappersMP
from comfy_extras.nodes_custom_sampler import Noise_RandomNoise
from torch import Tensor
from torch.nn import functional

from ....pico_core.picking.ranking import Ranking
from ....pico_core.report import Line
from ..noise import Latent, PickedNoise, fitted, noise_of_each
from ..run_log import LOG_KEY, RunLog
from ..text.conditioning import Conditioning
from .cost import EvaluationCounter
from .job import EXTRA_RUN, Job, SamplerSettings
from .signature import Signature

Noise = Any  # ComfyUI's NOISE: anything with `seed` and `generate_noise`


class Rendered(NamedTuple):
    latent: Latent
    masks: Tensor  # [images·concepts, height, width]
    lines: list[Line]
    logs: Sequence[RunLog]  # one a run


def chosen_noise(seed: int, ranking: Ranking | None, noise: Noise | None) -> Noise:
    return noise or (PickedNoise(ranking) if ranking else Noise_RandomNoise(seed))


def render(
    model: ModelPatcher,
    positive: Conditioning,
    negative: Conditioning,
    latent: Latent,
    noise: Noise,
    images: int,
    settings: SamplerSettings,
) -> Rendered:
    """A ranked noise gives at least that many `images`."""
    latent, counter = fitted(latent, model), EvaluationCounter()
    whole = Job.of(model, positive, negative, latent, settings).wrapped(WrappersMP.APPLY_MODEL, counter)
    jobs = _jobs(whole, latent, noise, images)
    progress = latent_preview.prepare_callback(model, len(jobs) * settings.steps)
    batches: list[Tensor] = []
    logs = [RunLog() for _ in jobs]

    def on_step(step: int, denoised: Tensor, x: Tensor, steps: int) -> None:
        progress(len(batches) * steps + step, denoised, x, len(jobs) * steps)

    for job, log in zip(jobs, logs, strict=True):
        batches.append(replace(job, options={EXTRA_RUN: False, LOG_KEY: log}).run(on_step))
    finished = map(model.model.process_latent_in, batches)
    lines = [line for run in zip(jobs, logs, finished, strict=True) for line in _report(*run)]
    lines += map(Line, _search_notes(noise, counter.evaluations, jobs[0]))
    return Rendered(_joined(latent, batches), _masks(logs, model, latent), lines, logs)


def _jobs(whole: Job, latent: Latent, noise: Noise, images: int) -> list[Job]:
    """Each ranked seed has a run of its own. In a batch, a sampler would add other noise at each step."""
    start, rows = noise.generate_noise(latent), len(latent["samples"])
    if not isinstance(noise, PickedNoise):
        return [replace(whole, seed=noise.seed, noise=start)]
    if noise.ranking.shape is None and images <= rows:
        return [replace(whole, seed=noise.seed, noise=start)]
    return [
        replace(whole.row(index % rows), seed=seed, noise=noise_of_each([seed], latent))
        for index, seed in enumerate(noise.seeds[: max(images, rows)])
    ]


def _joined(latent: Latent, batches: Sequence[Tensor]) -> Latent:
    memory = comfy.model_management
    samples = torch.cat(list(batches)).to(memory.intermediate_device(), memory.intermediate_dtype())
    joined = latent | {"samples": samples}
    if "batch_index" in latent:
        joined["batch_index"] = list(islice(cycle(latent["batch_index"]), len(samples)))
    return joined


def _masks(logs: Sequence[RunLog], model: ModelPatcher, latent: Latent) -> Tensor:
    """At the image's size. Without any, one empty mask."""
    scale = model.get_model_object("latent_format").spacial_downscale_ratio
    size = [side * scale for side in latent["samples"].shape[-2:]]
    seen = [log.masks for log in logs if log.masks is not None]
    if not seen:
        return torch.zeros(1, *size)
    return functional.interpolate(torch.cat(seen), size, mode="bilinear").flatten(0, 1)


def _report(job: Job, log: RunLog, latents: Tensor) -> Iterator[Line]:
    yield Line(f"Seed {job.seed}")
    if log.check:
        for number, latent in enumerate(latents, 1):
            yield from log.check(latent).lines(f"Image {number}. " * (len(latents) > 1))
    yield from log.lines or [Line("No control: the model has none, or no step ran.")]


def _search_notes(noise: Noise, plain: int, job: Job) -> Iterator[str]:
    if not (isinstance(noise, PickedNoise) and (search := noise.ranking.evaluations) and plain):
        return
    yield (
        f"Cost: {(plain + search) / plain:.2f}× a plain render in model evaluations "
        f"({search} to search, {plain} to render), besides the control, decoding and segmenting."
    )
    if noise.ranking.run and noise.ranking.run != Signature(job):
        yield (
            "The previews were made with another model, prompt or settings, so the image may differ from its "
            "preview. Give the scorer the same inputs as this node."
        )
