"""Rendering one batch for each starting noise, exactly as the stock KSampler would."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import comfy.sample
import comfy.utils
import latent_preview
import torch
from comfy.model_patcher import ModelPatcher
from comfy_extras.nodes_custom_sampler import Noise_RandomNoise
from torch import Tensor
from torch.nn import functional

from ...pico_core.picking.ranking import Ranking
from ...pico_core.report import Line
from .cost import EvaluationCounter
from .noise import Latent, PickedNoise, adds_noise, fitted
from .run_log import LOG_KEY, RunLog
from .text.conditioning import Conditioning

Noise = Any  # the host's NOISE: anything with `seed` and `generate_noise`


@dataclass(frozen=True)
class SamplerSettings:
    steps: int
    cfg: float
    sampler_name: str
    scheduler: str
    denoise: float


class Rendered(NamedTuple):
    latent: Latent
    masks: Tensor  # [images·concepts, height, width]
    lines: list[Line]
    logs: Sequence[RunLog]  # one a noise


def starting_noises(seed: int, ranking: Ranking | None, noise: Noise | None, batch: int) -> list[Noise]:
    if ranking is not None and noise is not None:
        raise ValueError("Both ranking and noise are connected. Disconnect one of them.")
    if ranking is not None:
        return [PickedNoise(ranking, rank) for rank in range(1, ranking.wanted + 1, batch)]
    return [Noise_RandomNoise(seed) if noise is None else noise]


def render(
    model: ModelPatcher,
    positive: Conditioning,
    negative: Conditioning,
    latent: Latent,
    noises: Sequence[Noise],
    settings: SamplerSettings,
) -> Rendered:
    """Each noise has a run of its own, so that its seed gives the same image in any other sampler node."""
    latent = fitted(latent, model)
    starts = [noise.generate_noise(latent) for noise in noises]
    progress = latent_preview.prepare_callback(model, len(noises) * settings.steps)
    model = model.clone()
    counter = EvaluationCounter(model)
    batches: list[Tensor] = []
    logs = [RunLog() for _ in noises]

    def on_step(step: int, predicted: Tensor, x: Tensor, steps: int) -> None:
        progress(len(batches) * steps + step, predicted, x, len(noises) * steps)

    for noise, start, log in zip(noises, starts, logs, strict=True):
        model.model_options[LOG_KEY] = log
        samples = comfy.sample.sample(
            model,
            start,
            positive=positive,
            negative=negative,
            latent_image=latent["samples"],
            noise_mask=latent.get("noise_mask"),
            seed=noise.seed,
            callback=on_step,
            disable_pbar=not comfy.utils.PROGRESS_BAR_ENABLED,
            **vars(settings),
        )
        batches.append(samples)
    finished = map(model.model.process_latent_in, batches)
    lines = [line for run in zip(noises, logs, finished, strict=True) for line in _report(*run)]
    lines += map(Line, _search_notes(noises[0], counter.evaluations, settings))
    return Rendered(_joined(latent, batches), _masks(logs, model, latent), lines, logs)


def _joined(latent: Latent, batches: Sequence[Tensor]) -> Latent:
    joined = latent | {"samples": torch.cat(list(batches))}
    if "batch_index" in latent:
        joined["batch_index"] = latent["batch_index"] * len(batches)
    return joined


def _masks(logs: Sequence[RunLog], model: ModelPatcher, latent: Latent) -> Tensor:
    """At the image's size. Without any, one empty mask."""
    scale = model.get_model_object("latent_format").spacial_downscale_ratio
    size = [side * scale for side in latent["samples"].shape[-2:]]
    seen = [log.masks for log in logs if log.masks is not None]
    if not seen:
        return torch.zeros(1, *size)
    return functional.interpolate(torch.cat(seen), size, mode="bilinear").flatten(0, 1)


def _report(noise: Noise, log: RunLog, latents: Tensor) -> Iterator[Line]:
    seeds = noise.seeds_for(len(latents)) if isinstance(noise, PickedNoise) else [noise.seed]
    yield Line(f"Seed {', '.join(map(str, seeds))}")
    if log.check:
        for number, latent in enumerate(latents, 1):
            yield from log.check(latent).lines(f"Image {number}. " * (len(latents) > 1))
    yield from log.lines or [Line("No control: the model has none, or no step ran.")]


def _search_notes(noise: Noise, plain: int, settings: SamplerSettings) -> list[str]:
    search = noise.ranking.evaluations if isinstance(noise, PickedNoise) else 0
    if not (search and plain):
        return []
    notes = [
        f"Cost: {(plain + search) / plain:.2f}× a plain render in model evaluations "
        f"({search} to search, {plain} to render), besides the control, decoding and segmenting."
    ]
    if adds_noise(settings.sampler_name):
        notes.append(
            f"{settings.sampler_name} adds new noise at each step, so the image strays from its preview and "
            "picking does not help. euler and dpmpp_2m keep to the preview."
        )
    return notes
