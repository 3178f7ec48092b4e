"""Loads a LoRA for one character of the prompt."""

import comfy.utils
import folder_paths
from comfy.model_patcher import ModelPatcher
from comfy.sd import CLIP, VAE
from comfy_api.latest import io
from torch import Tensor

from ..pico_core.concepts import phrase_key
from ..pico_core.report import Line
from ..pico_core.segmenting.segmenter import Segmenter
from . import inputs, sockets
from .host.displays import lines_display
from .host.lora.adapters import load_adapters
from .host.lora.chain import Lora
from .host.lora.encoder import confining_clip
from .host.lora.patch import confining_model
from .host.text.listening_clip import listening


def _strength(name: str, tooltip: str) -> io.Input:
    return io.Float.Input(name, default=1.0, min=-100.0, max=100.0, step=0.01, tooltip=tooltip)


class ConceptLora(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="PiCoConceptLora",
            display_name="PiCo Concept LoRA",
            category=sockets.CATEGORY,
            description="Load LoRA for one character. Chain one for each, and their LoRAs do not blend.",
            inputs=[
                io.Model.Input("model", tooltip="From the loader, from Load LoRA or from another of these."),
                io.Clip.Input("clip", tooltip="From the same node. The prompt is read through it."),
                inputs.vae(),
                io.Combo.Input(
                    "lora_name",
                    options=folder_paths.get_filename_list("loras"),
                    tooltip="A LoRA, LoCon, LoHa or LoKr file from models/loras.",
                ),
                io.String.Input(
                    "concept",
                    default="",
                    tooltip="Whose LoRA it is: a word from the prompt that only this character has, such as "
                    "'woman' or 'red hair'. For two that are alike, 'left girl' and 'right girl'.",
                ),
                _strength("strength_model", "How strongly the LoRA changes its character."),
                _strength("strength_clip", "How strongly it changes the text encoder."),
                io.Mask.Input(
                    "mask", optional=True, tooltip="Where the LoRA acts. Unconnected, the character is found."
                ),
                inputs.optional_segmenter(),
                inputs.switch(
                    "tiny_decoder",
                    "Decode with the model's TAESD if models/vae_approx has it, which is much faster.",
                ),
            ],
            outputs=[
                io.Model.Output("model", tooltip="For the next of these nodes, or for any sampler node."),
                io.Clip.Output("clip", tooltip="For the next of these nodes, or for the text encoder nodes."),
            ],
            hidden=[io.Hidden.unique_id],
            not_idempotent=True,
        )

    @classmethod
    def execute(
        cls,
        model: ModelPatcher,
        clip: CLIP,
        vae: VAE,
        lora_name: str,
        concept: str,
        strength_model: float = 1.0,
        strength_clip: float = 1.0,
        mask: Tensor | None = None,
        segmenter: Segmenter | None = None,
        tiny_decoder: bool = True,
    ) -> io.NodeOutput:
        if clip is None:
            raise ValueError("The clip input is empty: this checkpoint has no text encoder. Use Load CLIP.")
        if strength_model == strength_clip == 0:
            off = lines_display([Line("Both strengths are 0, so this LoRA is off and has no mask.")], [])
            return io.NodeOutput(model, listening(clip), ui=off)
        if not phrase_key(concept):
            raise ValueError(f"Say whose LoRA {lora_name} is: type a word from the prompt in concept.")
        file = folder_paths.get_full_path_or_raise("loras", lora_name)
        weights = comfy.utils.load_torch_file(file, safe_load=True)
        adapters = load_adapters(
            lora_name, weights, model.model, clip.cond_stage_model, (strength_model, strength_clip)
        )
        if mask is not None:
            mask = mask.reshape(-1, *mask.shape[-2:]).float().cpu().nan_to_num().clamp(0, 1)
        lora = Lora(lora_name, concept, adapters, mask, segmenter, cls.hidden and cls.hidden.unique_id)
        return io.NodeOutput(confining_model(model, lora, vae, tiny_decoder), confining_clip(clip, lora))
