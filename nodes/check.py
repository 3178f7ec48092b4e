"""Says whether finished images show what their prompt asks for."""

from functools import partial
from statistics import fmean

import comfy.utils
import torch
from comfy_api.latest import io
from comfy_execution.graph_utils import ExecutionBlocker
from torch import Tensor

from ..pico_core.checking.batch import check_batch
from ..pico_core.drawing.verdict import as_images
from ..pico_core.report import as_text
from ..pico_core.segmenting.segmenter import Segmenter
from . import inputs, sockets
from .host.displays import lines_display
from .host.models.default_segmenter import default_segmenter
from .host.text.conditioning import Conditioning
from .host.text.prompt import ParsedPrompt
from .host.text.sources import required_prompt


class Check(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="PiCoCheck",
            display_name="PiCo Check",
            category=sockets.CATEGORY,
            description="Checks that each thing in the prompt is there, in its colour, number and place.",
            is_output_node=True,
            inputs=[
                io.Image.Input("image", tooltip="One image or a batch, from any model or from disk."),
                inputs.optional_concepts("From PiCo Concept Parser. Or connect positive instead."),
                io.Conditioning.Input(
                    "positive",
                    optional=True,
                    tooltip="From PiCo Concept Parser, or from a text encoder that uses PiCo Auto's clip.",
                ),
                inputs.optional_segmenter(),
            ],
            outputs=[
                io.Boolean.Output("passed", tooltip="True if nothing was found wrong in any image."),
                io.Float.Output(
                    "score",
                    tooltip="From 0 to 1: the share that is right. What cannot be checked counts half.",
                ),
                io.Image.Output(
                    "passed_images", tooltip="If there are none, the nodes after this are skipped."
                ),
                io.Image.Output(
                    "failed_images", tooltip="If there are none, the nodes after this are skipped."
                ),
                io.String.Output(
                    "report", tooltip="What is wrong, what could not be checked, and what is right."
                ),
            ],
        )

    @classmethod
    def execute(
        cls,
        image: Tensor,
        concepts: ParsedPrompt | None = None,
        positive: Conditioning | None = None,
        segmenter: Segmenter | None = None,
    ) -> io.NodeOutput:
        if not len(image):
            raise ValueError("The batch has no images to check.")
        prompt = concepts or required_prompt(positive or [])
        advance = partial(comfy.utils.ProgressBar(len(image)).update, 1)
        passed, scores, lines, pictures = check_batch(
            image, prompt.requirements, segmenter or default_segmenter(), advance
        )
        good = torch.tensor(passed)
        display = lines_display(lines, prompt.names, as_images(pictures))
        return io.NodeOutput(
            all(passed), fmean(scores), _only(image, good), _only(image, ~good), as_text(lines), ui=display
        )


def _only(images: Tensor, chosen: Tensor) -> Tensor | ExecutionBlocker:
    """Save Image fails on an empty batch."""
    return images if chosen.all() else images[chosen] if chosen.any() else ExecutionBlocker(None)
