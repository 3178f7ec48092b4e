"""Quick previews of candidate seeds, with the user's own model, LoRAs and ControlNets."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import comfy.sample
import comfy.samplers
import comfy.utils
import torch
from comfy.k_diffusion.sampling import sample_dpmpp_2m, sample_euler
from comfy.model_patcher import ModelPatcher
from comfy.model_sampling import CONST
from torch import Tensor

from ....pico_core.concepts import Concept
from ....pico_core.method import Method
from ....pico_core.picking.methods import TIMESTEPS, preview_plan
from ....pico_core.picking.search import BATCH, SearchSettings
from ..models.decoders import Decoder
from ..models.memory import is_out_of_memory
from ..noise import Latent, noise_of_each
from ..text.conditioning import Conditioning, varies_across_batch, with_text
from ..text.prompt import ParsedPrompt

# Both call the model once a step and add no noise. Euler's method is DDIM.
SOLVERS = {Method.BALANCED: sample_dpmpp_2m, Method.PAPER: sample_euler}


@dataclass(frozen=True)
class Scene:
    """What the sampler will be given, but for the noise."""

    model: ModelPatcher
    positive: Conditioning
    negative: Conditioning  # empty for a sampler that has none
    latent: Latent
    cfg: float
    denoise: float


class HostPreviewer:
    def __init__(
        self, scene: Scene, prompt: ParsedPrompt, decoder: Decoder, settings: SearchSettings, seeds: int
    ) -> None:
        self._scene, self._prompt, self._decoder = scene, prompt, decoder
        sampling = scene.model.get_model_object("model_sampling")
        self._plan = preview_plan(settings.method, settings.preview_steps, flow=isinstance(sampling, CONST))
        self._solver = SOLVERS[settings.method]
        schedule = comfy.samplers.calculate_sigmas(sampling, "simple", TIMESTEPS)
        skipped = TIMESTEPS * (1 - scene.denoise)
        self._sigmas = schedule[[*(int(skipped + step.progress * scene.denoise) for step in self._plan), -1]]
        previews = 1 + len(prompt.concepts) if settings.previews_concepts_alone else 1
        self._progress = comfy.utils.ProgressBar(seeds * previews * len(self._plan))
        self._batch = _batch_size(scene)

    def preview(self, seeds: Sequence[int], alone: Concept | None) -> Tensor:
        scene = self._scene
        positive = with_text(scene.positive, alone.phrase, self._prompt) if alone else scene.positive
        latents: list[Tensor] = []
        while remaining := seeds[len(latents) :]:
            try:
                latents.extend(self._denoise(remaining[: self._batch], positive))
            except Exception as error:
                if not is_out_of_memory(error) or self._batch == 1:
                    raise
                self._batch //= 2
        return self._decoder(torch.stack(latents))

    def _denoise(self, seeds: Sequence[int], positive: Conditioning) -> Tensor:
        scene = self._scene
        noise = noise_of_each(seeds, scene.latent)
        samples = comfy.sample.sample_custom(
            scene.model,
            noise,
            scene.cfg,
            comfy.samplers.KSAMPLER(self._follow_plan),
            self._sigmas,
            positive,
            scene.negative,
            scene.latent["samples"][:1].expand_as(noise),
            scene.latent.get("noise_mask"),
            seed=seeds[0],
        )
        return scene.model.model.process_latent_in(samples)

    def _follow_plan(
        self, model: Any, x: Tensor, sigmas: Tensor, extra_args: dict[str, Any], **_: Any
    ) -> Tensor:
        """The last step goes to noise level 0, which gives the predicted clean image."""
        steps, cfg = iter(self._plan), self._scene.cfg if self._scene.negative else 1.0

        def predict(x: Tensor, sigma: Tensor, model_options: dict[str, Any], **rest: Any) -> Tensor:
            guided = next(steps).guided or cfg == 1
            model.inner_model.set_cfg(cfg if guided else 1.0)
            if not guided:  # Guidance patches, such as APG, would work on a negative that was never run.
                model_options = {name: option for name, option in model_options.items() if "cfg" not in name}
            predicted = model(x, sigma, model_options=model_options, **rest)
            self._progress.update(len(x))
            return predicted

        return self._solver(predict, x, sigmas, extra_args, disable=True)


def _batch_size(scene: Scene) -> int:
    """As many seeds as fit, by the host's own estimate. It splits between prompts, never within a batch."""
    images, *shape = scene.latent["samples"].shape
    if images > 1 or varies_across_batch(scene.latent, [*scene.positive, *scene.negative]):
        return 1  # Every seed must get the first image's hints and masks.
    model = scene.model
    unloaded = 0 if model.load_device.type == "cpu" else model.model_size() - model.loaded_size()
    room = model.get_free_memory(model.load_device) - unloaded
    return min(max(int(room / (1.5 * model.memory_required([2, *shape]))), 1), BATCH)
