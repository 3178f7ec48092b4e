from typing import Any

from comfy.model_patcher import ModelPatcher
from comfy.sd import VAE
from comfy_api.latest import io

from ..pico_core.drawing.sheet import contact_sheet
from ..pico_core.picking.candidates import Candidates
from ..pico_core.picking.methods import PaperPicking, Score
from ..pico_core.segmenting.segmenter import Segmenter
from . import inputs, sockets
from .host.displays import scorer_display
from .host.noise import Latent, PickedNoise
from .host.picking.previews import SamplerInputs
from .host.picking.seed_search import pick
from .host.text.conditioning import Conditioning
from .host.text.prompt import ParsedPrompt
from .methods import picking_method

DEFAULT = PaperPicking()


class NoiseScorer(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="PiCoNoiseScorer",
            display_name="PiCo Noise Scorer",
            category=sockets.CATEGORY,
            description="Previews the candidate seeds, and ranks them by how well they show every concept.",
            has_intermediate_output=True,
            inputs=[
                io.Model.Input("model", tooltip="The model that will render the image, with its LoRAs."),
                io.Conditioning.Input("positive", tooltip="The same as the sampler's."),
                io.Latent.Input(
                    "latent_image", tooltip="The same as the sampler's: a seed suits one size only."
                ),
                inputs.vae(),
                inputs.concepts(),
                inputs.segmenter(),
                sockets.Candidates.Input("candidates", tooltip="From PiCo Noise Candidates."),
                io.Conditioning.Input(
                    "negative",
                    optional=True,
                    tooltip="The same as the sampler's. Leave it unconnected if that has none, as with Flux.",
                ),
                inputs.method(
                    "balanced previews the whole prompt. paper also previews each concept alone, "
                    "at several times the cost."
                ),
                inputs.cfg("The same as the sampler's."),
                inputs.number(
                    "denoise", 1.0, 0.01, 1.0, 0.01, "The same as the sampler's, for image to image."
                ),
                inputs.count(
                    "preview_steps", 100, "Guided steps for each preview (T_s). 0: the method's own."
                ),
                inputs.tiny_decoder(),
                io.Combo.Input(
                    "score",
                    options=Score,
                    default=DEFAULT.score,
                    optional=True,
                    advanced=True,
                    tooltip="Rank by the image-text match (ITM), by the concept scores, or by their sum.",
                ),
                inputs.number(
                    "delta", DEFAULT.delta, 0, 100, 0.1, "Weight of a concept's peak in its score (δ)."
                ),
                inputs.number(
                    "percentile",
                    DEFAULT.percentile,
                    0,
                    100,
                    1,
                    "A concept's score averages the pixels above it.",
                ),
            ],
            outputs=[
                sockets.Ranking.Output("ranking", tooltip="For PiCo KSampler or PiCo Pick Noise."),
                io.Noise.Output("noise", tooltip="The best noise, for SamplerCustomAdvanced."),
                io.Int.Output("seed", tooltip="The best seed, for the stock KSampler."),
                io.Image.Output("sheet", tooltip="The previews, best first, with a bar for each concept."),
                io.String.Output("report", tooltip="The seeds and their scores."),
            ],
        )

    @classmethod
    def execute(
        cls,
        model: ModelPatcher,
        positive: Conditioning,
        latent_image: Latent,
        vae: VAE,
        concepts: ParsedPrompt,
        segmenter: Segmenter,
        candidates: Candidates,
        method: str,
        cfg: float,
        negative: Conditioning | None = None,
        denoise: float = 1.0,
        tiny_decoder: bool = True,
        **advanced: Any,
    ) -> io.NodeOutput:
        sampling = SamplerInputs(model, positive, negative or [], latent_image, cfg, denoise)
        chosen = picking_method(method, **advanced)
        ranking, notes = pick(sampling, vae, concepts, segmenter, candidates, chosen, tiny_decoder)
        sheet = contact_sheet(
            ranking.entries, concepts.names, max(ranking.wanted, len(latent_image["samples"]))
        )
        report = "\n".join([*notes, "", *ranking.table(concepts.names)]).strip()
        best, display = PickedNoise(ranking), scorer_display(report, ranking, notes, concepts.names, sheet)
        return io.NodeOutput(ranking, best, best.seed, sheet, report, ui=display)
