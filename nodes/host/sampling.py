"""Rendering one batch for each starting noise, exactly as the stock KSampler would."""

from collections.abc import Sequence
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

from .cost import EvaluationCounter
from .noise import Latent, PickedNoise, Ranking, adds_noise, fitted
from .run_log import JOURNAL_KEY, Journal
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
    report: str
    journals: Sequence[Journal]  # one a noise


def starting_noises(seed: int, ranking: Ranking | None, noise: Noise | None, batch: int) -> list[Noise]:
    if ranking is not None and noise is not None:
        raise ValueError("Both ranking and noise are connected. Disconnect one of them.")
    if ranking is not None:
        return [ranking.noise(rank) for rank in range(1, ranking.wanted + 1, batch)]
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
    journals = [Journal() for _ in noises]

    def on_step(step: int, predicted: Tensor, x: Tensor, steps: int) -> None:
        progress(len(batches) * steps + step, predicted, x, len(noises) * steps)

    for noise, start, journal in zip(noises, starts, journals, strict=True):
        model.model_options[JOURNAL_KEY] = journal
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
    runs = [_report(n, j, len(latent["samples"])) for n, j in zip(noises, journals, strict=True)]
    report = "\n\n".join([*runs, *_search_notes(noises[0], counter.evaluations, settings)])
    return Rendered(_joined(latent, batches), _masks(journals, model, latent), report, journals)


def _joined(latent: Latent, batches: Sequence[Tensor]) -> Latent:
    joined = latent | {"samples": torch.cat(list(batches))}
    if "batch_index" in latent:
        joined["batch_index"] = latent["batch_index"] * len(batches)
    return joined


def _masks(journals: Sequence[Journal], model: ModelPatcher, latent: Latent) -> Tensor:
    """At the image's size. Without any, one empty mask."""
    scale = model.get_model_object("latent_format").spacial_downscale_ratio
    size = [side * scale for side in latent["samples"].shape[-2:]]
    seen = [journal.masks for journal in journals if journal.masks is not None]
    if not seen:
        return torch.zeros(1, *size)
    return functional.interpolate(torch.cat(seen), size, mode="bilinear").flatten(0, 1)


def _report(noise: Noise, journal: Journal, images: int) -> str:
    seeds = noise.seeds_for(images) if isinstance(noise, PickedNoise) else [noise.seed]
    lines = journal.lines or ["No control: the model has none, or no step ran."]
    return "\n".join([f"Seed {', '.join(map(str, seeds))}", *lines])


def _search_notes(noise: Noise, plain: int, settings: SamplerSettings) -> list[str]:
    if not (isinstance(noise, PickedNoise) and noise.evaluations and plain):
        return []
    notes = [
        f"Cost: {(plain + noise.evaluations) / plain:.2f}× a plain render in model evaluations "
        f"({noise.evaluations} to search, {plain} to render), besides the control, decoding and segmenting."
    ]
    if adds_noise(settings.sampler_name):
        notes.append(
            f"{settings.sampler_name} adds new noise at each step, so the image strays from its preview and "
            "picking does not help. euler and dpmpp_2m keep to the preview."
        )
    return notes
