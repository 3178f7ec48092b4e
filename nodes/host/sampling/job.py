"""One image's sampling, which can be run again with another noise, prompt or schedule."""

import math
import zlib
from collections.abc import Callable, Collection, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any, Self

import comfy.sample
import comfy.sampler_helpers
import comfy.samplers
import comfy.utils
import torch
from comfy.model_patcher import ModelPatcher, create_model_options_clone
from comfy.model_sampling import CONST
from comfy.patcher_extension import WrapperExecutor, WrappersMP, add_wrapper_with_key
from comfy.samplers import CFGGuider
from comfy.sd import CLIP
from torch import Tensor

from ....pico_core.previews import Prediction, extrapolated
from ..mask_tracker import ROUNDING, Callback
from ..models.memory import beside_the_sampler
from ..noise import Latent
from ..text.conditioning import Conditioning, for_row, row_of, with_text

EXTRA_RUN = "pico_extra_run"  # in model_options: a preview or a repair, not the user's own render
SETTLED = 0.25  # Noise added this far down the schedule leaves an image's layout as it was.


@dataclass(frozen=True)
class SamplerSettings:
    steps: int
    cfg: float
    sampler_name: str
    scheduler: str
    denoise: float = 1.0


@dataclass(frozen=True, eq=False)
class Job:
    guider: CFGGuider  # Only copies of it are run.
    sampler: comfy.samplers.Sampler
    sigmas: Tensor
    latent: Tensor
    noise: Tensor
    seed: int
    mask: Tensor | None = None
    wrappers: tuple[tuple[str, Callable[..., Any]], ...] = ()  # each with its place in WrappersMP
    options: Mapping[str, Any] = field(default_factory=dict)  # on top of the model's own

    @classmethod
    def of(
        cls,
        model: ModelPatcher,
        positive: Conditioning,
        negative: Conditioning,
        latent: Latent,
        settings: SamplerSettings,
    ) -> Self:
        """As the stock KSampler would sample it, with no noise yet."""
        guider = CFGGuider(model)
        guider.set_conds(positive, negative)
        guider.set_cfg(settings.cfg)
        stock = comfy.samplers.KSampler(
            model, settings.steps, "cpu", settings.sampler_name, settings.scheduler, settings.denoise
        )
        samples, sampler = latent["samples"], comfy.samplers.sampler_object(stock.sampler)
        return cls(
            guider, sampler, stock.sigmas, samples, torch.zeros_like(samples), 0, latent.get("noise_mask")
        )

    @classmethod
    def intercepted(cls, executor: WrapperExecutor, arguments: Sequence[Any]) -> Self:
        """From what an OUTER_SAMPLE wrapper is given."""
        noise, latent, sampler, sigmas, mask, _, _, seed = arguments
        return cls(executor.class_obj, sampler, sigmas, latent, noise, seed or 0, mask)

    @property
    def model(self) -> ModelPatcher:
        return self.guider.model_patcher

    @property
    def steps(self) -> int:
        return len(self.sigmas) - 1

    @property
    def positive(self) -> Conditioning:
        return [[entry.get("cross_attn"), entry] for entry in self.guider.original_conds.get("positive", ())]

    @property
    def is_flow(self) -> bool:
        return isinstance(self.model.get_model_object("model_sampling"), CONST)

    @property
    def is_one_picture(self) -> bool:
        """Not a video, a sound, or several latents packed into one."""
        return self.latent.ndim in (4, 5) and self.latent.shape[2:-2].numel() == 1

    @property
    def starts_late(self) -> bool:
        return bool(self.sigmas[0] < self.sigma_at(SETTLED) and self.latent.any())

    @property
    def refines(self) -> bool:
        """A hires pass or a detailer. A later stage of KSampler (Advanced) adds no noise."""
        return self.starts_late and bool(self.noise.any())

    def sigma_at(self, percent: float) -> float:
        return self.model.get_model_object("model_sampling").percent_to_sigma(percent)

    def run(self, callback: Callback | None = None) -> Tensor:
        """A whole run of its own, so that other packs' patches, such as caches, start afresh."""
        guider = copy(self.guider)
        guider.model_options = create_model_options_clone(self.model.model_options) | {
            EXTRA_RUN: True,
            **self.options,
        }
        for kind, wrapper in self.wrappers:
            add_wrapper_with_key(kind, EXTRA_RUN, wrapper, guider.model_options, is_model_options=True)
        quiet = not (callback and comfy.utils.PROGRESS_BAR_ENABLED)
        sigmas = self.sigmas.clone()  # Some samplers write to them.
        samples = guider.sample(
            self.noise, self.latent, self.sampler, sigmas, self.mask, callback, quiet, self.seed
        )
        return samples.cpu()

    def wrapped(self, kind: str, wrapper: Callable[..., Any]) -> Self:
        return replace(self, wrappers=(*self.wrappers, (kind, wrapper)))

    def reseeded(self, seed: int) -> Self:
        """The noise is what the stock KSampler draws for that seed."""
        return replace(self, seed=seed, noise=comfy.sample.prepare_noise(self.latent, seed))

    def derived_seed(self, purpose: object) -> int:
        """Another for each purpose, and for each image of a batch, which all share one seed."""
        first = self.noise.flatten()[:8].tolist()
        return zlib.crc32(repr((self.seed, purpose, first)).encode())

    def with_hints_of(self, index: int) -> Self:
        """The conditioning masks and ControlNet hints of one image of a batch."""
        conds = self.guider.original_conds
        return self._with_conds(
            {name: [for_row(entry, index) for entry in own] for name, own in conds.items()}
        )

    def row(self, index: int) -> Self:
        """One image of a batch."""
        return replace(
            self.with_hints_of(index),
            latent=self.latent[index, None],
            noise=self.noise[index, None],
            mask=None if self.mask is None else row_of(self.mask, index),
        )

    def with_text(self, text: str, clip: CLIP) -> Self:
        with beside_the_sampler(clip.patcher):
            entries = with_text(self.positive, text, clip)
        return self._with_conds({"positive": comfy.sampler_helpers.convert_cond(entries)})

    def shortened(self, steps: int, start: float = 0.0) -> Self:
        """From a share of the noise schedule on, in some of its own steps: turbo models know no others."""
        sigmas = self.sigmas[:-1].cpu()
        first = int((sigmas - self.sigma_at(start)).abs().argmin()) if start else 0
        stride = max((len(sigmas) - first) / steps, 1)
        kept = [first + math.floor(index * stride) for index in range(min(steps, len(sigmas) - first))]
        return replace(self, sigmas=torch.cat([sigmas[kept], sigmas.new_zeros(1)]))

    def previewing(self, steps: Collection[int]) -> Self:
        """The same sampler adds the same noise, but the model is called at these steps alone."""
        due = sorted(float(self.sigmas[step]) for step in steps)
        made: list[Prediction] = []

        def predict(executor: WrapperExecutor, x: Tensor, sigma: Tensor, *rest: Any) -> Tensor:
            level = float(sigma[0])
            if not made or (due and level <= due[-1] * ROUNDING):
                made[:] = [*made[-1:], Prediction(level, executor(x, sigma, *rest))]
                due[:] = [later for later in due if later * ROUNDING < level]
            return extrapolated(made[0], made[1], level) if due and len(made) > 1 else made[-1].denoised

        return self.wrapped(WrappersMP.PREDICT_NOISE, predict)

    def _with_conds(self, conds: Mapping[str, Any]) -> Self:
        guider = copy(self.guider)
        guider.original_conds = {**self.guider.original_conds, **conds}
        return replace(self, guider=guider)
