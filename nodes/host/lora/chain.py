"""The LoRAs of a chain of PiCo Concept LoRA nodes. They travel with the MODEL and with the CLIP."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from comfy.model_patcher import ModelPatcher
from torch import Tensor

from ....pico_core.lora.characters import Characters
from ....pico_core.lora.regions import resized
from ....pico_core.lora.words import Weights, weights_for
from ....pico_core.segmenting.segmenter import Segmenter
from .adapters import Loaded

KEY = "pico_concept_loras"


@dataclass(frozen=True, eq=False)
class Lora:
    file: str
    concept: str  # as the user typed it
    adapters: Loaded
    mask: Tensor | None = None  # painted: [images, height, width]
    segmenter: Segmenter | None = None
    node_id: str | None = None


def chain_of(patcher: ModelPatcher) -> tuple[Lora, ...]:
    return patcher.get_attachment(KEY) or ()


def append(patcher: ModelPatcher, lora: Lora) -> None:
    patcher.set_attachments(KEY, (*chain_of(patcher), lora))


def painted_masks(chain: Sequence[Lora], characters: Characters, image: int) -> dict[int, Tensor]:
    """By character. Where two LoRAs of one character both have a mask, it covers both."""
    masks: dict[int, Tensor] = {}
    for lora, who in zip(chain, characters.owners, strict=True):
        if lora.mask is not None and who is not None:
            mask = lora.mask[image % len(lora.mask)]
            masks[who] = torch.maximum(mask, resized(masks[who], mask.shape)) if who in masks else mask
    return masks


def weights_of(chain: Sequence[Lora], characters: Characters) -> list[Weights]:
    absent = {lora.concept for lora, who in zip(chain, characters.owners, strict=True) if who is None}
    return [weights_for(lora.mask, characters.with_lora + len(absent)) for lora in chain]
