"""The list of nodes."""

from comfy_api.latest import ComfyExtension, io
from server import PromptServer

from .auto import Auto
from .check import Check
from .concept_lora import ConceptLora
from .concept_masks import ConceptMasks
from .concept_parser import ConceptParser
from .count_captions import CountCaptions
from .host.picking.downstream import with_downstream
from .host.results import serve_results
from .ksampler import KSampler
from .noise_candidates import NoiseCandidates
from .noise_scorer import NoiseScorer
from .pick_noise import PickNoise
from .referring_mask_control import ReferringMaskControl
from .repair import Repair
from .role_check import RoleCheck
from .sam3_segmenter import Sam3SegmenterNode
from .segmenter_loader import SegmenterLoader

NODES = [
    Auto,
    Check,
    Repair,
    ConceptParser,
    SegmenterLoader,
    Sam3SegmenterNode,
    NoiseCandidates,
    NoiseScorer,
    PickNoise,
    ReferringMaskControl,
    KSampler,
    ConceptMasks,
    ConceptLora,
    CountCaptions,
    RoleCheck,
]


class PiCoExtension(ComfyExtension):
    async def on_load(self) -> None:
        serve_results()
        PromptServer.instance.add_on_prompt_handler(with_downstream)

    async def get_node_list(self) -> list[type[io.ComfyNode]]:
        return list(NODES)


def comfy_entrypoint() -> PiCoExtension:
    return PiCoExtension()
