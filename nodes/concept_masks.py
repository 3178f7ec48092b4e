"""Finds the concepts in finished images, for detailers."""

from comfy_api.latest import io
from torch import Tensor

from ..pico_core.report import as_text
from ..pico_core.segmenting.concept_masks import find_masks
from ..pico_core.segmenting.maps import INSIDE
from ..pico_core.segmenting.segmenter import Segmenter
from . import inputs, sockets
from .host.displays import lines_display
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
                    default=INSIDE,
                    min=0.0,
                    max=1.0,
                    step=0.01,
                    optional=True,
                    tooltip="How sure the segmenter must be of a pixel. 0 gives soft masks.",
                ),
            ],
            outputs=[
                io.Mask.Output("masks", tooltip="For each image, one per concept, at the image's size."),
                io.Image.Output("overlay", tooltip="Each image with its masks outlined and named."),
                io.String.Output(
                    "report", tooltip="Which concept each mask belongs to, and what was not found."
                ),
            ],
        )

    @classmethod
    def execute(
        cls,
        image: Tensor,
        concepts: ParsedPrompt,
        segmenter: Segmenter,
        only: str = "",
        threshold: float = INSIDE,
    ) -> io.NodeOutput:
        wanted = concepts.named(only, "the input 'only'") or range(len(concepts.concepts))
        chosen = {index: concepts.concepts[index] for index in wanted}
        masks, overlays, lines = find_masks(image, chosen, segmenter, threshold)
        return io.NodeOutput(
            masks, overlays, as_text(lines), ui=lines_display(lines, concepts.names, overlays)
        )
