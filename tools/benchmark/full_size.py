"""Rigs on the full-size architectures, with random weights."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import comfy.utils
import folder_paths
import torch
from comfy.taesd import taesd
from safetensors.torch import save_file

from ...nodes.host.decoders import TINY_DECODERS
from ...nodes.host.segmenter import HostSegmenter
from ...pico_core.segmenter import Segmenter
from ..architectures import checkpoint, detected, randomised, save_clipseg
from ..rig import Rig

TWO_CONCEPTS = "a blue apple and a green vase"
SIX_CONCEPTS = "a blue apple, a green vase, a red book, a yellow clock, a pink cat and a black cup"


@contextmanager
def full_size_helpers() -> Iterator[Segmenter]:
    """CLIPSeg, and tiny decoders where the host looks for them."""
    comfy.utils.set_progress_bar_enabled(False)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, torch.inference_mode():
        tiny = {name: weight.clone() for name, weight in randomised(taesd.Decoder()).items()}
        for name in TINY_DECODERS:
            save_file(tiny, Path(scratch, f"{name}.safetensors"))
        folder_paths.add_model_folder_path("vae_approx", scratch, is_default=True)
        folder_paths.set_temp_directory(scratch)
        save_clipseg(Path(scratch, "clipseg"))
        yield HostSegmenter(Path(scratch, "clipseg"))


def full_size_rig(family: str, side: int, segmenter: Segmenter, dtype: torch.dtype | None = None) -> Rig:
    models = detected(checkpoint(family, full_size=True), dtype)
    return Rig(*models, segmenter, (side, side), TWO_CONCEPTS, steps=50)
