from dataclasses import replace
from typing import Any

from comfy.model_patcher import ModelPatcher
from comfy.samplers import Sampler
from comfy.sd import VAE
from comfy_api.latest import io
from torch import Tensor

from ..pico_core.drawing.sheet import contact_sheet
from ..pico_core.picking.candidates import Candidates
from ..pico_core.picking.methods import PaperPicking, Score
from ..pico_core.report import Line
from ..pico_core.segmenting.segmenter import Segmenter
from . import inputs, sockets
from .host.displays import lines_display, scorer_display
from .host.models.decoders import choose_decoder
from .host.noise import Latent, PickedNoise, fitted, noise_of_each
from .host.panels import show_later
from .host.picking.chosen_seed import led_by, parse_seed, search_or_recall
from .host.picking.downstream import Downstream
from .host.picking.seed_search import Picked, pick
from .host.sampling.job import Job
from .host.sampling.renderer import Renderer
from .host.sampling.signature import Signature
from .host.text.conditioning import Conditioning
from .host.text.prompt import ParsedPrompt
from .methods import picking_method

DEFAULT = PaperPicking()
FOUND_BY_ITSELF = (
    "The same as the sampler's. Connect it only if the report says that the sampler is not known."
)


class NoiseScorer(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="PiCoNoiseScorer",
            display_name="PiCo Noise Scorer",
            category=sockets.CATEGORY,
            description="Previews the candidate seeds, and ranks them by how well they meet the prompt.",
            has_intermediate_output=True,
            accept_all_inputs=True,  # for what `with_downstream` finds
            hidden=[io.Hidden.unique_id],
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
                    "balanced checks a preview of the whole prompt, and can stop early. paper also previews "
                    "each concept alone, at several times the cost."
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
                    "delta",
                    DEFAULT.delta,
                    0,
                    100,
                    0.1,
                    "paper: the weight of a concept's peak in its score (δ).",
                ),
                inputs.number(
                    "percentile",
                    DEFAULT.percentile,
                    0,
                    100,
                    1,
                    "paper: a concept's score averages the pixels above it.",
                ),
                io.Boolean.Input(
                    "stop_early",
                    default=True,
                    optional=True,
                    tooltip="Stop once enough previews pass the check. Turn it off for a full contact sheet.",
                ),
                io.Sampler.Input("sampler", optional=True, tooltip=FOUND_BY_ITSELF),
                io.Sigmas.Input("sigmas", optional=True, tooltip=FOUND_BY_ITSELF),
                io.String.Input(
                    "chosen_seed",
                    default="",
                    optional=True,
                    advanced=True,
                    tooltip="Renders this seed, with no search. A click on a preview sets it for one run.",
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
        stop_early: bool = True,
        sampler: Sampler | None = None,
        sigmas: Tensor | None = None,
        chosen_seed: str = "",
        **more: Any,
    ) -> io.NodeOutput:
        found, chosen = Downstream.taken_from(more), parse_seed(chosen_seed)
        picking, latent = picking_method(method, **more), fitted(latent_image, model)
        job, notes = found.job(model, positive, negative or [], latent, cfg, denoise, sampler, sigmas)
        if notes:
            show_later(
                cls.hidden and cls.hidden.unique_id, lines_display(list(map(Line, notes)), concepts.names)
            )
        decoder = choose_decoder(model, vae, tiny_decoder and picking.allows_tiny_decoder)
        batch = len(latent["samples"])

        def seeded(seed: int) -> Job:
            return replace(job, seed=seed, noise=noise_of_each([seed], latent))

        def search(among: Candidates) -> Picked:
            renderer = Renderer(job, concepts, vae, decoder, segmenter)
            return pick(renderer, seeded, among, picking, stop_early and not found.ranks)

        settings = Signature(seeded(0)), picking, concepts.names
        searched, said = search_or_recall(search, candidates, batch, settings, chosen)
        ranking, notes = led_by(searched, chosen), said + notes
        images = found.images(ranking.wanted, batch)
        rendered = ranking.seeds[: max(images, 1) if ranking.is_chosen else images]
        sheet = contact_sheet(searched.shown, concepts.names, rendered)
        report = "\n".join([*notes, "", *searched.table(concepts.names)]).strip()
        best = PickedNoise(ranking)
        display = scorer_display(report, searched, rendered, notes, concepts.names, sheet)
        return io.NodeOutput(ranking, best, best.seed, sheet, report, ui=display)
