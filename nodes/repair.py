"""Repairs a finished image."""

import torch
from comfy.model_patcher import ModelPatcher
from comfy.sd import VAE
from comfy_api.latest import io
from torch import Tensor

from ..pico_core.report import as_text
from ..pico_core.segmenting.segmenter import Segmenter
from . import inputs, sockets
from .host.auto.repair_only import RepairInputs, repaired
from .host.displays import outcomes_display
from .host.models.default_segmenter import default_segmenter
from .host.repair.finished import composited
from .host.sampling.job import SamplerSettings
from .host.text.conditioning import Conditioning
from .host.text.prompt import ParsedPrompt
from .host.text.sources import required_prompt


class Repair(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="PiCoRepair",
            display_name="PiCo Repair",
            category=sockets.CATEGORY,
            description="Adds, recolours, removes or moves things until a finished image meets its prompt, "
            "and changes nothing else.",
            has_intermediate_output=True,
            inputs=[
                io.Image.Input("image", tooltip="One image or a batch, from any model or from disk."),
                io.Model.Input("model", tooltip="The model that paints the repairs, with its LoRAs."),
                io.Vae.Input("vae", tooltip="The model's own VAE."),
                io.Conditioning.Input(
                    "positive",
                    tooltip="From PiCo Concept Parser, or from a text encoder that uses PiCo Auto's clip.",
                ),
                io.Conditioning.Input("negative", tooltip="What the image should not show."),
                inputs.seed("Another seed gives another repair."),
                *inputs.sampler_settings(),
                inputs.optional_segmenter(),
                inputs.optional_concepts("From PiCo Concept Parser, if positive does not come from there."),
            ],
            outputs=[
                io.Image.Output("image", tooltip="The same images, with only their mistakes changed."),
                io.Mask.Output("mask", tooltip="What was changed in each."),
                io.String.Output("report", tooltip="What was wrong, what was done, and what is still wrong."),
            ],
        )

    @classmethod
    def execute(
        cls,
        image: Tensor,
        model: ModelPatcher,
        vae: VAE,
        positive: Conditioning,
        negative: Conditioning,
        seed: int,
        steps: int,
        cfg: float,
        sampler_name: str,
        scheduler: str,
        segmenter: Segmenter | None = None,
        concepts: ParsedPrompt | None = None,
    ) -> io.NodeOutput:
        prompt, settings = (
            concepts or required_prompt(positive),
            SamplerSettings(steps, cfg, sampler_name, scheduler),
        )
        given = RepairInputs(
            model, vae, positive, negative, prompt, segmenter or default_segmenter(), settings, seed
        )
        results = repaired(image, given)
        images, masks = zip(
            *(composited(each, outcome) for each, (outcome, _) in zip(image, results, strict=True)),
            strict=True,
        )
        lines, display = outcomes_display(results, prompt.names)
        return io.NodeOutput(torch.stack(images), torch.stack(masks), as_text(lines), ui=display)
