"""The list of nodes."""

from comfy_api.latest import ComfyExtension, io

from .concept_masks import ConceptMasks
from .concept_parser import ConceptParser
from .count_captions import CountCaptions
from .ksampler import KSampler
from .noise_candidates import NoiseCandidates
from .noise_scorer import NoiseScorer
from .pick_noise import PickNoise
from .referring_mask_control import ReferringMaskControl
from .role_check import RoleCheck
from .segmenter_loader import SegmenterLoader

NODES = [
    ConceptParser,
    SegmenterLoader,
    NoiseCandidates,
    NoiseScorer,
    PickNoise,
    ReferringMaskControl,
    KSampler,
    ConceptMasks,
    CountCaptions,
    RoleCheck,
]


class PiCoExtension(ComfyExtension):
    async def get_node_list(self) -> list[type[io.ComfyNode]]:
        return list(NODES)


def comfy_entrypoint() -> PiCoExtension:
    return PiCoExtension()
