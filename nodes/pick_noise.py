from comfy_api.latest import io

from ..pico_core.picking.candidates import MAX_CANDIDATES
from ..pico_core.picking.ranking import Ranking
from . import sockets
from .host.displays import rank_display
from .host.noise import PickedNoise


class PickNoise(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="PiCoPickNoise",
            display_name="PiCo Pick Noise",
            category=sockets.CATEGORY,
            description="Takes any seed of a ranking, with no new search.",
            has_intermediate_output=True,
            inputs=[
                sockets.Ranking.Input("ranking", tooltip="From PiCo Noise Scorer."),
                io.Int.Input(
                    "rank",
                    default=1,
                    min=1,
                    max=MAX_CANDIDATES,
                    tooltip="1 is the best seed. A seed that is chosen on the scorer takes its place.",
                ),
            ],
            outputs=[
                io.Noise.Output("noise", tooltip="For SamplerCustomAdvanced or PiCo KSampler."),
                io.Int.Output("seed", tooltip="For the stock KSampler."),
            ],
        )

    @classmethod
    def execute(cls, ranking: Ranking, rank: int) -> io.NodeOutput:
        noise = PickedNoise(ranking, 1 if ranking.is_chosen else rank)
        return io.NodeOutput(noise, noise.seed, ui=rank_display(noise))
