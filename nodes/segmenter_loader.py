from comfy_api.latest import io

from . import sockets
from .host.models import clipseg_files
from .host.models.clipseg import ClipSegSegmenter


class SegmenterLoader(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="PiCoSegmenterLoader",
            display_name="PiCo Segmenter Loader",
            category=sockets.CATEGORY,
            description="Loads CLIPSeg, which finds each concept in an image.",
            inputs=[
                io.Combo.Input(
                    "folder",
                    options=clipseg_files.folder_names(),
                    tooltip=f"A folder under models/clipseg. {clipseg_files.DEFAULT_FOLDER} (about 600 MB) "
                    "is downloaded on first use.",
                ),
                io.Combo.Input(
                    "device",
                    options=["default", "cpu"],
                    optional=True,
                    advanced=True,
                    tooltip="cpu is slower, and leaves all of the GPU's memory to the model.",
                ),
            ],
            outputs=[sockets.Segmenter.Output("segmenter", tooltip="For the scorer and the control.")],
        )

    @classmethod
    def execute(cls, folder: str, device: str = "default") -> io.NodeOutput:
        return io.NodeOutput(ClipSegSegmenter(clipseg_files.locate(folder), on_cpu=device == "cpu"))
