"""The one node that checks each image and fixes what is wrong."""

from comfy.model_patcher import ModelPatcher
from comfy.sd import CLIP, VAE
from comfy_api.latest import io

from ..pico_core.segmenting.segmenter import Segmenter
from . import inputs, sockets
from .host.auto.patch import AutoSettings, with_auto
from .host.models.decoders import choose_decoder
from .host.text.listening_clip import listening
from .host.text.prompt import ParsedPrompt


class Auto(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="PiCoAuto",
            display_name="PiCo Auto",
            category=sockets.CATEGORY,
            description="Goes after the loader, like a LoRA. It checks each image against its prompt, fixes "
            "missing things, colours, counts and positions, and leaves a right image exactly as it was.",
            inputs=[
                io.Model.Input("model", tooltip="From the loader, before or after any LoRAs."),
                io.Clip.Input("clip", tooltip="From the loader. It is how this node learns your prompt."),
                io.Vae.Input("vae", tooltip="The model's own VAE."),
                inputs.max_cost(),
                io.Boolean.Input(
                    "allow_new_seed",
                    default=True,
                    optional=True,
                    tooltip="If repair is not enough, another seed may be tried. Turn it off to keep yours.",
                ),
                inputs.optional_segmenter(),
                inputs.optional_concepts("From PiCo Concept Parser, to choose for yourself what is checked."),
            ],
            hidden=[io.Hidden.unique_id],
            not_idempotent=True,
            outputs=[
                io.Model.Output("model", tooltip="For any sampler node."),
                io.Clip.Output("clip", tooltip="For any text encoder node."),
            ],
        )

    @classmethod
    def execute(
        cls,
        model: ModelPatcher,
        clip: CLIP,
        vae: VAE,
        max_cost: float = inputs.MAX_COST,
        allow_new_seed: bool = True,
        segmenter: Segmenter | None = None,
        concepts: ParsedPrompt | None = None,
    ) -> io.NodeOutput:
        if clip is None:
            raise ValueError("The clip input is empty: this checkpoint has no text encoder. Use Load CLIP.")
        choose_decoder(model, vae, tiny=False)  # It refuses another model's VAE, before anything is sampled.
        node_id = cls.hidden and cls.hidden.unique_id
        settings = AutoSettings(vae, segmenter, concepts, max_cost, allow_new_seed, node_id)
        return io.NodeOutput(with_auto(model, settings), listening(clip))
