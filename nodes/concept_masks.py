"""Finds the concepts in finished images, for detailers."""

from comfy_api.latest import io
from torch import Tensor

from ..pico_core.control.painted import concepts_named
from ..pico_core.control.paper import FOUND
from ..pico_core.segmenting.concept_masks import find_masks
from ..pico_core.segmenting.segmenter import Segmenter
from . import inputs, sockets
from .host.displays import masks_display
from .host.text.prompt import ParsedPrompt


class ConceptMasks(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="PiCoConceptMasks",
            display_name="PiCo Concept Masks",
            category=sockets.CATEGORY,
            description="Finds each concept in finished images, and gives its mask for a detailer.",
            is_output_node=True,
            inputs=[
                io.Image.Input("image", tooltip="One image or a batch, of any size."),
                inputs.concepts(),
                inputs.segmenter(),
                io.String.Input(
                    "only",
                    default="",
                    optional=True,
                    tooltip="The concepts wanted, with commas between: a word of each is enough. Empty: all.",
                ),
                io.Float.Input(
                    "threshold",
                    default=FOUND,
                    min=0.0,
                    max=1.0,
                    step=0.01,
                    optional=True,
                    tooltip="How sure the segmenter must be of a pixel. 0 gives soft masks.",
                ),
            ],
            outputs=[
                io.Mask.Output("masks", tooltip="For each image, one a concept, at the image's size."),
                io.Image.Output("overlay", tooltip="Each image with its masks outlined and named."),
                io.String.Output("report", tooltip="Which mask is whose, and what was not found."),
            ],
        )

    @classmethod
    def execute(
        cls,
        image: Tensor,
        concepts: ParsedPrompt,
        segmenter: Segmenter,
        only: str = "",
        threshold: float = FOUND,
    ) -> io.NodeOutput:
        parsed = concepts.concepts
        wanted = concepts_named(only, parsed, "the input 'only'") or range(len(parsed))
        found = find_masks(image, {index: parsed[index] for index in wanted}, segmenter, threshold)
        return io.NodeOutput(*found, ui=masks_display(found, parsed))
