"""Quick previews of candidate seeds, with the user's own model, LoRAs and ControlNets."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import comfy.model_management
import comfy.sample
import comfy.samplers
import comfy.utils
import torch
from comfy.model_patcher import ModelPatcher
from comfy.model_sampling import CONST
from torch import Tensor

from ....pico_core.concepts import Concept
from ....pico_core.picking.methods import TIMESTEPS, PickingMethod
from ....pico_core.picking.search import BATCH
from ..models.decoders import Decoder
from ..noise import Latent, noise_of_each
from ..text.conditioning import Conditioning, varies_across_batch, with_text
from ..text.prompt import ParsedPrompt

GUIDANCE_OPTIONS = (
    "sampler_cfg_function",
    "sampler_pre_cfg_function",
    "sampler_post_cfg_function",
    "disable_cfg1_optimization",
)


@dataclass(frozen=True)
class SamplerInputs:
    """What the sampler will be given, but for the noise."""

    model: ModelPatcher
    positive: Conditioning
    negative: Conditioning  # empty for a sampler that has none
    latent: Latent
    cfg: float
    denoise: float


class SeedPreviewer:
    def __init__(
        self, inputs: SamplerInputs, prompt: ParsedPrompt, decoder: Decoder, method: PickingMethod, seeds: int
    ) -> None:
        self._inputs, self._prompt, self._decoder = inputs, prompt, decoder
        sampling = inputs.model.get_model_object("model_sampling")
        self._plan = method.plan(flow=isinstance(sampling, CONST))
        self._solver = comfy.samplers.ksampler(method.solver).sampler_function
        schedule = comfy.samplers.calculate_sigmas(sampling, "simple", TIMESTEPS)
        skipped = TIMESTEPS * (1 - inputs.denoise)
        self._sigmas = schedule[[*(int(skipped + step.progress * inputs.denoise) for step in self._plan), -1]]
        previews = 1 + len(prompt.concepts) if method.previews_concepts_alone else 1
        self._progress = comfy.utils.ProgressBar(seeds * previews * len(self._plan))
        self._batch = _batch_size(inputs)

    def preview(self, seeds: Sequence[int], alone: Concept | None) -> Tensor:
        inputs = self._inputs
        positive = with_text(inputs.positive, alone.phrase, self._prompt) if alone else inputs.positive
        latents: list[Tensor] = []
        while remaining := seeds[len(latents) :]:
            try:
                latents.extend(self._denoise(remaining[: self._batch], positive))
            except Exception as error:
                if not comfy.model_management.is_oom(error) or self._batch == 1:
                    raise
                self._batch //= 2
        return self._decoder(torch.stack(latents))

    def _denoise(self, seeds: Sequence[int], positive: Conditioning) -> Tensor:
        inputs = self._inputs
        noise = noise_of_each(seeds, inputs.latent)
        samples = comfy.sample.sample_custom(
            inputs.model,
            noise,
            inputs.cfg,
            comfy.samplers.KSAMPLER(self._follow_plan),
            self._sigmas,
            positive,
            inputs.negative,
            inputs.latent["samples"][:1].expand_as(noise),
            inputs.latent.get("noise_mask"),
            seed=seeds[0],
        )
        return inputs.model.model.process_latent_in(samples)

    def _follow_plan(
        self, model: Any, x: Tensor, sigmas: Tensor, extra_args: dict[str, Any], **_: Any
    ) -> Tensor:
        """The last step goes to noise level 0, which gives the predicted clean image."""
        steps, cfg = iter(self._plan), self._inputs.cfg if self._inputs.negative else 1.0

        def predict(x: Tensor, sigma: Tensor, model_options: dict[str, Any], **rest: Any) -> Tensor:
            guided = next(steps).guided or cfg == 1
            model.inner_model.set_cfg(cfg if guided else 1.0)
            if not guided:  # Guidance patches, such as APG, would work on a negative that was never run.
                model_options = {
                    name: each for name, each in model_options.items() if name not in GUIDANCE_OPTIONS
                }
            predicted = model(x, sigma, model_options=model_options, **rest)
            self._progress.update(len(x))
            return predicted

        return self._solver(predict, x, sigmas, extra_args, disable=True)


def _batch_size(inputs: SamplerInputs) -> int:
    """As many seeds as fit, by the host's own estimate. It splits between prompts, never within a batch."""
    images, *shape = inputs.latent["samples"].shape
    if images > 1 or varies_across_batch(inputs.latent, [*inputs.positive, *inputs.negative]):
        return 1  # Every seed must get the first image's hints and masks.
    model = inputs.model
    unloaded = 0 if model.load_device.type == "cpu" else model.model_size() - model.loaded_size()
    room = model.get_free_memory(model.load_device) - unloaded
    return min(max(int(room / (1.5 * model.memory_required([2, *shape]))), 1), BATCH)
