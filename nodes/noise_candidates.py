from comfy_api.latest import io

from ..pico_core.picking.candidates import DEFAULT_RATIO, MAX_CANDIDATES, draw_candidates
from . import inputs, sockets


class NoiseCandidates(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="PiCoNoiseCandidates",
            display_name="PiCo Noise Candidates",
            category=sockets.CATEGORY,
            description="Draws the seeds that PiCo Noise Scorer chooses from.",
            inputs=[
                inputs.seed("The first candidate. The others follow from it."),
                io.Int.Input(
                    "images", default=1, min=1, max=MAX_CANDIDATES, tooltip="How many images you want (N)."
                ),
                io.Int.Input(
                    "ratio",
                    default=DEFAULT_RATIO,
                    min=1,
                    max=MAX_CANDIDATES,
                    tooltip="Candidates for each image (r_s). The search takes time in proportion.",
                ),
            ],
            outputs=[sockets.Candidates.Output("candidates", tooltip="images × ratio seeds.")],
        )

    @classmethod
    def execute(cls, seed: int, images: int, ratio: int) -> io.NodeOutput:
        return io.NodeOutput(draw_candidates(seed, images, ratio))
