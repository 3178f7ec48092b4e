"""Telling whether two runs of one seed give the same image."""

from typing import Any

import comfy.sample
import torch
from torch import Tensor

from .job import Job


class Signature:
    """Equal for jobs that differ at most in their seed, and whose noise is the stock KSampler's."""

    def __init__(self, job: Job) -> None:
        sampler, guider = job.sampler, job.guider
        self._stock_noise = torch.equal(job.noise.cpu(), comfy.sample.prepare_noise(job.latent, job.seed))
        self._settings = (
            job.model.patches_uuid,
            getattr(sampler, "sampler_function", sampler),
            getattr(sampler, "extra_options", None),
            guider.cfg if guider.original_conds.get("negative") else 1.0,
            [
                {name: value for name, value in entry.items() if name not in ("uuid", "model_conds")}
                for _, entry in job.positive
            ],
        )
        self._sigmas, self._latent = job.sigmas.cpu(), job.latent.cpu()

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Signature)
            and self._stock_noise
            and other._stock_noise
            and _same(self._settings, other._settings)
            and self._sigmas.shape == other._sigmas.shape
            and torch.allclose(self._sigmas, other._sigmas, rtol=1e-4)
            and torch.equal(self._latent, other._latent)
        )


def _same(one: Any, other: Any) -> bool:
    if isinstance(one, Tensor) and isinstance(other, Tensor):
        return torch.equal(one.cpu(), other.cpu())
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_same(one[name], other[name]) for name in one)
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(_same, one, other))
    return type(one) is type(other) and one == other
