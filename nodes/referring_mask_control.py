from typing import Any

from comfy.model_patcher import ModelPatcher
from comfy.sd import VAE
from comfy_api.latest import io
from torch import Tensor

from ..pico_core.control.painted import match_masks
from ..pico_core.control.paper import PaperControl
from ..pico_core.picking.ranking import Ranking
from ..pico_core.segmenting.segmenter import Segmenter
from . import inputs, sockets
from .host.control.patch import control_for, with_control, without_control
from .host.models.families import SUPPORTED
from .host.text.prompt import ParsedPrompt
from .methods import control_method

DEFAULT = PaperControl()


class ReferringMaskControl(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="PiCoReferringMaskControl",
            display_name="PiCo Referring Mask Control",
            category=sockets.CATEGORY,
            description="Watches the image form, and steers each concept's words to their own part of it.",
            inputs=[
                io.Model.Input("model", tooltip=f"With any LoRAs and patches. It works on {SUPPORTED}."),
                inputs.vae(),
                inputs.concepts(),
                inputs.segmenter(),
                inputs.method(
                    "balanced pushes the concepts that lag, and lets go once all are there. "
                    "paper amplifies each concept where it already is."
                ),
                io.Float.Input(
                    "strength",
                    default=DEFAULT.strength,
                    min=0.0,
                    max=1.0,
                    step=0.05,
                    tooltip="0 gives exactly the plain image. For a stronger effect, raise gamma.",
                ),
                io.Mask.Input(
                    "masks",
                    optional=True,
                    tooltip="Where each concept should be. Join several masks with Batch Masks.",
                ),
                io.String.Input(
                    "masks_for",
                    default="",
                    optional=True,
                    advanced=True,
                    tooltip="Which concept each mask belongs to, with commas between: one word of each "
                    "is enough. Empty: the concepts in the parser's order.",
                ),
                inputs.number(
                    "start_percent",
                    DEFAULT.start_percent,
                    0,
                    1,
                    0.01,
                    "Where in the noise schedule to start.",
                ),
                inputs.number("end_percent", 0, 0, 1, 0.01, "Where to stop (T_c/T). 0: the method's own."),
                inputs.number(
                    "gamma", 0, 0, 100, 0.5, "The most that a word is amplified (γ). 0: the method's own."
                ),
                inputs.count(
                    "looks", 1000, "The most times that masks are updated in a run. 0: the method's own."
                ),
                inputs.tiny_decoder(),
                inputs.switch("concept_mask", "Amplify each concept's words in its own place."),
                inputs.switch("exclusive_mask", "Keep words out of the space that another concept holds."),
                inputs.switch("conflict_elimination", "paper: give each pixel to one concept only."),
                inputs.switch("validation", "paper: discard a mask that is both faint and scattered."),
                inputs.number(
                    "percentile",
                    DEFAULT.percentile,
                    0,
                    100,
                    1,
                    "paper: scatter is that of the pixels above it.",
                ),
                inputs.number(
                    "alpha_low",
                    DEFAULT.alpha_low,
                    -20,
                    20,
                    0.1,
                    "paper: faint means no logit reaches it (α_l).",
                ),
                inputs.number(
                    "alpha_high",
                    DEFAULT.alpha_high,
                    0,
                    50000,
                    50,
                    "paper: scattered means σx·σy is above it (α_h).",
                ),
                inputs.number(
                    "beta_low", DEFAULT.beta_low, 0, 1, 0.01, "paper: suppress mask values up to it (β_l)."
                ),
                inputs.number(
                    "beta_high", DEFAULT.beta_high, 0, 1, 0.01, "paper: amplify mask values from it (β_h)."
                ),
                sockets.Ranking.Input(
                    "ranking",
                    optional=True,
                    tooltip="From PiCo Noise Scorer. With it, balanced does nothing for a seed whose "
                    "preview passed the check.",
                ),
            ],
            hidden=[io.Hidden.unique_id],
            not_idempotent=True,
            outputs=[io.Model.Output("model", tooltip="For any sampler node.")],
        )

    @classmethod
    def execute(
        cls,
        model: ModelPatcher,
        vae: VAE,
        concepts: ParsedPrompt,
        segmenter: Segmenter,
        method: str,
        masks: Tensor | None = None,
        masks_for: str = "",
        ranking: Ranking | None = None,
        tiny_decoder: bool = True,
        **advanced: Any,
    ) -> io.NodeOutput:
        chosen, node_id = control_method(method, **advanced), cls.hidden and cls.hidden.unique_id
        painted = match_masks(masks, concepts.named(masks_for, "masks_for"), concepts.concepts)
        if not (chosen.strength and concepts.concepts):
            reason = "the prompt has no concepts" if chosen.strength else "its strength is 0"
            return io.NodeOutput(without_control(model, reason, node_id))
        if ranking and ranking.is_chosen and chosen.heeds_the_check and not painted:
            reason = "a seed was chosen on the scorer, so it is rendered as its preview shows it"
            return io.NodeOutput(without_control(model, reason, node_id))
        control = control_for(model, vae, concepts, segmenter, chosen, tiny_decoder, painted)
        return io.NodeOutput(with_control(model, control, ranking.passed if ranking else None, node_id))
