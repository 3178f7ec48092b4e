"""SAM 3 from ComfyUI's own loader, as a segmenter."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache, partial

import comfy.model_base
import comfy.model_management
import comfy.utils
import torch
from comfy.model_patcher import ModelPatcher
from comfy.sd import CLIP
from comfy.text_encoders.sam3_clip import SAM3TokenizerWrapper
from torch import Tensor

from ....pico_core.segmenting.detections import Detections, Proposals
from ..text.conditioning import encode
from .memory import beside_the_sampler

REMEMBERED_TEXTS = 256
PROPOSALS = 24  # of its 200, the surest


class Sam3Segmenter:
    def __init__(self, model: ModelPatcher, clip: CLIP) -> None:
        if not isinstance(model.model, comfy.model_base.SAM3):
            raise ValueError(
                f"The model is {type(model.model.model_config).__name__}, not SAM 3. Load "
                "sam3.1_multiplex_fp16.safetensors with a second Load Checkpoint, and connect that one."
            )
        if not isinstance(getattr(clip, "tokenizer", None), SAM3TokenizerWrapper):
            raise ValueError("The clip is not SAM 3's. Connect both outputs of the loader that has SAM 3.")
        self._model = self.helper = model
        self._encoded = lru_cache(REMEMBERED_TEXTS)(partial(_encoded, clip))

    def segment(self, images: Tensor, queries: Sequence[str]) -> Detections:
        texts = {query: self._encoded(query) for query in queries}
        with beside_the_sampler(self._model):
            comfy.model_management.load_models_gpu([self._model])
        found = (self._detect(image, texts) for image in images)
        return Detections.of([[own[query] for query in queries] for own in found])

    def _detect(self, image: Tensor, texts: Mapping[str, tuple[Tensor, Tensor]]) -> dict[str, Proposals]:
        """The detector's entry points either rerun the trunk for each text, or drop the presence score."""
        detector, device = self._model.model.diffusion_model.detector, self._model.load_device
        backbone, dtype = detector.backbone["vision_backbone"], self._model.model.get_dtype()
        side = backbone.trunk.img_size
        pixels = comfy.utils.common_upscale(
            image[None, ..., :3].movedim(-1, 1), side, side, "bilinear", "disabled"
        )
        features, positions, _, _ = backbone(pixels.to(device, dtype))
        found = {}
        for query, (text, attention_mask) in texts.items():
            resized = detector.backbone["language_backbone"]["resizer"](text.to(device, dtype))
            _, logits, masks, more = detector._detect(features, positions, resized, attention_mask.to(device))
            scores, best = (logits[0].float().sigmoid() * more["presence"][0].float().sigmoid()).topk(
                PROPOSALS
            )
            found[query] = Proposals(masks[0, best].float().sigmoid().cpu(), scores.cpu())
        return found


def _encoded(clip: CLIP, query: str) -> tuple[Tensor, Tensor]:
    """Its tokenizer would take a comma for a second query, and a colon for a limit."""
    with beside_the_sampler(clip.patcher):
        ((text, options),) = encode(clip, re.sub("[,:]", " ", query))
    return text, options["attention_mask"].to(torch.bool)
