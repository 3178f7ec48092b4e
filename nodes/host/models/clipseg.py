"""CLIPSeg under the host's memory management."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import comfy.model_management
import torch
from torch import Tensor

from ....pico_core.segmenting.clipseg import ClipSeg
from ....pico_core.segmenting.segmenter import Segmentation
from .memory import HelperModel

REMEMBERED_TEXTS = 256


class ClipSegSegmenter:
    def __init__(self, folder: Path, on_cpu: bool = False) -> None:
        device = torch.device("cpu") if on_cpu else comfy.model_management.get_torch_device()
        dtype = torch.float16 if comfy.model_management.should_use_fp16(device) else torch.float32
        # Closing over the helper, not self, lets the weights go as soon as the host drops this object.
        self.helper = helper = HelperModel(_read(folder), device, dtype, gives_way=True)
        self._embed = lru_cache(REMEMBERED_TEXTS)(lambda text: helper.loaded().embed(text))

    def embed(self, text: str) -> Tensor:
        return self._embed(text)

    def segment(self, images: Tensor, queries: Sequence[str]) -> Segmentation:
        embeddings = torch.stack([self.embed(query) for query in queries])
        return self.helper.loaded().segment(images, embeddings)


def _read(folder: Path) -> ClipSeg:
    try:
        return ClipSeg(folder)
    except Exception as error:  # transformers, tokenizers and safetensors share no narrower class.
        raise ValueError(
            f"{folder} does not hold a whole CLIPSeg model: {error}\n"
            "Put the model's files there again. The default model downloads anew once its folder is deleted."
        ) from error
