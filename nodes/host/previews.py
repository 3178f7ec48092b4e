"""Quick previews of candidate seeds, with the user's own model, LoRAs and ControlNets."""

from collections.abc import Sequence
from dataclasses import dataclass

import comfy.model_management
import comfy.sample
import comfy.samplers
import comfy.utils
from comfy.model_patcher import ModelPatcher
from torch import Tensor

from ...pico_core.concepts import Concept
from ...pico_core.method import Method
from ...pico_core.search import BATCH, SearchSettings, previews_per_seed
from .conditioning import Conditioning, with_text
from .decoders import Decoder
from .noise import Latent, noise_of_each
from .prompt import ParsedPrompt

SCHEDULERS = {Method.BALANCED: "sgm_uniform", Method.PAPER: "ddim_uniform"}


@dataclass(frozen=True)
class Scene:
    """What the sampler will be given, but for the noise."""

    model: ModelPatcher
    positive: Conditioning
    negative: Conditioning
    latent: Latent
    cfg: float
    denoise: float


class HostPreviewer:
    def __init__(
        self, scene: Scene, prompt: ParsedPrompt, decoder: Decoder, settings: SearchSettings, seeds: int
    ) -> None:
        self._scene, self._prompt, self._decoder = scene, prompt, decoder
        self._sigmas = comfy.samplers.KSampler(
            scene.model, settings.steps, "cpu", "euler", SCHEDULERS[settings.method], scene.denoise
        ).sigmas
        steps = seeds * previews_per_seed(prompt.concepts, settings) * (len(self._sigmas) - 1)
        self._progress = comfy.utils.ProgressBar(steps)
        self._batch = BATCH if len(scene.latent["samples"]) == 1 else 1

    def preview(self, seeds: Sequence[int], alone: Concept | None) -> Tensor:
        scene = self._scene
        positive = with_text(scene.positive, alone.phrase, self._prompt) if alone else scene.positive
        noise = noise_of_each(seeds, scene.latent)
        samples = comfy.sample.sample_custom(
            scene.model,
            noise,
            scene.cfg,
            comfy.samplers.sampler_object("euler"),
            self._sigmas,
            positive,
            scene.negative,
            scene.latent["samples"][:1].expand_as(noise),
            scene.latent.get("noise_mask"),
            lambda *_: self._progress.update(len(seeds)),
            disable_pbar=True,
            seed=seeds[0],
        )
        return self._decoder(scene.model.model.process_latent_in(samples))
