from comfy.model_patcher import ModelPatcher
from comfy.sd import CLIP
from comfy_api.latest import io

from . import sockets
from .host.models.sam3 import Sam3Segmenter


class Sam3SegmenterNode(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="PiCoSam3Segmenter",
            display_name="PiCo SAM 3 Segmenter",
            category=sockets.CATEGORY,
            description="Finds concepts with SAM 3, which can count things that touch.",
            inputs=[
                io.Model.Input("model", tooltip="SAM 3 or 3.1, from a Load Checkpoint of its own."),
                io.Clip.Input("clip", tooltip="From the same Load Checkpoint."),
            ],
            outputs=[
                sockets.Segmenter.Output("segmenter", tooltip="For any PiCo node, in place of CLIPSeg.")
            ],
        )

    @classmethod
    def execute(cls, model: ModelPatcher, clip: CLIP) -> io.NodeOutput:
        return io.NodeOutput(Sam3Segmenter(model, clip))
