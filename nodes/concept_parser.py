"""Encodes a prompt and finds its concepts."""

from comfy.sd import CLIP
from comfy_api.latest import io

from ..pico_core.parsing.choice import MAX_CONCEPTS, choose_concepts
from ..pico_core.parsing.engines import ENGINE_NAMES, load_engine
from ..pico_core.parsing.parser import parse
from . import sockets
from .host.displays import parser_display
from .host.models.downloads import interruptibly
from .host.models.folders import model_folders
from .host.text.conditioning import encode
from .host.text.sources import Source, remember


class ConceptParser(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="PiCoConceptParser",
            display_name="PiCo Concept Parser",
            category=sockets.CATEGORY,
            description="Encodes the positive prompt as CLIP Text Encode does, and finds the things in it.",
            is_output_node=True,  # so that it can be run alone, before any sampling
            inputs=[
                io.Clip.Input("clip", tooltip="The text encoder, after any LoRA or clip skip."),
                io.String.Input(
                    "prompt",
                    multiline=True,
                    dynamic_prompts=True,
                    tooltip="The positive prompt: sentences or tags, with weights and embeddings as usual.",
                ),
                io.String.Input(
                    "concepts",
                    multiline=True,
                    default="",
                    dynamic_prompts=False,
                    optional=True,
                    placeholder="concepts (optional): one per line, as in the report",
                    tooltip="Leave empty to use what the parser finds, or list the concepts, one per line. "
                    "'- table' drops one, '+ moon' adds one, 'miku + aqua hair' groups phrases, and "
                    "'ohwx man = man' tells the segmenter what to look for. A line that does not fit "
                    "the prompt is skipped, and the report says so.",
                ),
                io.Combo.Input(
                    "engine",
                    options=list(ENGINE_NAMES),
                    default="builtin",
                    optional=True,
                    advanced=True,
                    tooltip="builtin needs no download. stanza is the paper's parser, and downloads its "
                    "English models to models/stanza on first use.",
                ),
                io.Int.Input(
                    "max_concepts",
                    default=MAX_CONCEPTS,
                    min=1,
                    max=32,
                    optional=True,
                    advanced=True,
                    tooltip="Concepts past this number are left out and listed in the report. Yours are kept "
                    "first, then subjects, then parts such as clothes, then settings.",
                ),
            ],
            outputs=[
                io.Conditioning.Output(
                    display_name="positive", tooltip="The same as CLIP Text Encode gives."
                ),
                sockets.Concepts.Output(display_name="concepts", tooltip="For the other PiCo nodes."),
                io.String.Output(
                    display_name="report", tooltip="The concepts, ready to paste into the box and edit."
                ),
            ],
        )

    @classmethod
    def execute(
        cls,
        clip: CLIP,
        prompt: str,
        concepts: str = "",
        engine: str = "builtin",
        max_concepts: int = MAX_CONCEPTS,
    ) -> io.NodeOutput:
        if clip is None:
            raise ValueError("The clip input is empty: this checkpoint has no text encoder. Use Load CLIP.")
        found = parse(prompt, interruptibly(load_engine, engine, model_folders("stanza")[0]))
        source = Source(prompt, clip, chosen=(found, choose_concepts(found, concepts, max_concepts)))
        conditioning = encode(clip, prompt)
        parsed = source.parsed(encoding for encoding, _ in conditioning)
        remember(parsed.encodings, source)
        return io.NodeOutput(
            conditioning, parsed, parsed.choice.report(), ui=parser_display(prompt, parsed.choice)
        )
