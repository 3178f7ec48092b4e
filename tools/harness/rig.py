"""The shipped nodes, wired in Python as the main workflow wires them."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import nodes as stock
from comfy.model_patcher import ModelPatcher
from comfy.sd import CLIP, VAE
from comfy_api.latest import io
from torch import Tensor

from ...nodes.auto import Auto
from ...nodes.concept_parser import ConceptParser
from ...nodes.host.models.clipseg import ClipSegSegmenter
from ...nodes.host.noise import Latent
from ...nodes.host.picking.downstream import FOUND
from ...nodes.host.text.conditioning import Conditioning
from ...nodes.host.text.prompt import ParsedPrompt
from ...nodes.ksampler import KSampler
from ...nodes.noise_candidates import NoiseCandidates
from ...nodes.noise_scorer import NoiseScorer
from ...nodes.referring_mask_control import ReferringMaskControl
from ...pico_core.picking.candidates import DEFAULT_RATIO, PAPER_RATIO
from ...pico_core.segmenting.segmenter import Segmenter
from ..miniature import files, loading
from ..miniature.scenes import IMAGE_SIZE


@dataclass(frozen=True, eq=False)
class Rig:
    """Keyword arguments of each method replace the inputs of its node."""

    model: ModelPatcher
    clip: CLIP
    vae: VAE
    segmenter: Segmenter
    size: tuple[int, int]  # width and height
    prompt: str = "a red circle and a blue square"
    negative_prompt: str = ""
    steps: int = 20
    cfg: float = 7.0
    sampler_name: str = "euler"
    scheduler: str = "normal"
    parser_inputs: dict[str, Any] = field(default_factory=dict)
    scorer_inputs: dict[str, Any] = field(default_factory=dict)
    control_inputs: dict[str, Any] = field(default_factory=dict)
    auto_inputs: dict[str, Any] = field(default_factory=dict)
    ratio: int | None = None  # None: the method's own

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    @cached_property
    def parsed(self) -> io.NodeOutput:
        return ConceptParser.execute(self.clip, self.prompt, **self.parser_inputs)

    @property
    def positive(self) -> Conditioning:
        return self.parsed[0]

    @property
    def concepts(self) -> ParsedPrompt:
        return self.parsed[1]

    @cached_property
    def negative(self) -> Conditioning:
        return self.encode(self.negative_prompt)

    @property
    def latent(self) -> Latent:
        return stock.EmptyLatentImage().generate(*self.size)[0]

    def encode(self, text: str) -> Conditioning:
        return stock.CLIPTextEncode().encode(self.clip, text)[0]

    def decode(self, latent: Latent) -> Tensor:
        return stock.VAEDecode().decode(self.vae, latent)[0]

    def score(self, seed: int, images: int = 1, **inputs: Any) -> io.NodeOutput:
        ratio = self.ratio or (PAPER_RATIO if inputs.get("method") == "paper" else DEFAULT_RATIO)
        candidates = NoiseCandidates.execute(seed, images, ratio)[0]
        found = {FOUND + name: getattr(self, name) for name in ("sampler_name", "steps", "scheduler")}
        return NoiseScorer.execute(
            candidates=candidates,
            **(found | self._shared() | self._segmenting() | self.scorer_inputs | inputs),
        )

    def with_auto(self, **inputs: Any) -> Self:
        given = {"model": self.model, "clip": self.clip, "vae": self.vae, "segmenter": self.segmenter}
        model, clip = Auto.execute(**(given | self.auto_inputs | inputs))
        return self.but(model=model, clip=clip)

    def control(self, **inputs: Any) -> ModelPatcher:
        return ReferringMaskControl.execute(
            **({"model": self.model} | self._segmenting() | self.control_inputs | inputs)
        )[0]

    def sample(self, seed: int = 0, **inputs: Any) -> io.NodeOutput:
        return KSampler.execute(seed=seed, **(self._sampling() | inputs))

    def sample_stock(self, seed: int = 0, **inputs: Any) -> Latent:
        return stock.KSampler().sample(seed=seed, **(self._sampling() | inputs))[0]

    def _shared(self) -> dict[str, Any]:
        conditioning = {"positive": self.positive, "negative": self.negative}
        return {"model": self.model, "latent_image": self.latent, "cfg": self.cfg, **conditioning}

    def _segmenting(self) -> dict[str, Any]:
        return {"vae": self.vae, "concepts": self.concepts, "segmenter": self.segmenter, "method": "balanced"}

    def _sampling(self) -> dict[str, Any]:
        return self._shared() | {
            "steps": self.steps,
            "sampler_name": self.sampler_name,
            "scheduler": self.scheduler,
        }


def miniature_rig(name: str = "unet", folder: Path = files.WEIGHTS) -> Rig:
    """At the miniature's own settings."""
    load, sampling = loading.MINIATURES[name]
    return Rig(
        *load(folder), ClipSegSegmenter(folder / files.SEGMENTER), (IMAGE_SIZE, IMAGE_SIZE), **sampling
    )
