"""Rigs on the full-size architectures, with random weights."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from unittest import mock
from uuid import uuid4

import comfy.utils
import folder_paths
import torch
from safetensors.torch import save_file

from ...nodes.concept_lora import ConceptLora
from ...nodes.host.models.clipseg import ClipSegSegmenter
from ...nodes.host.models.decoders import TINY_DECODERS
from ...pico_core.segmenting.segmenter import Segmenter
from ..harness.architectures import Layers, checkpoint, detected, randomised, save_clipseg
from ..harness.rig import Rig
from ..harness.transformer_architectures import (
    FAMILIES,
    FULL_FLUX,
    FULL_Z_IMAGE,
    full_flux_vae,
    random_clip,
    random_model,
)

LORA_RANK = 32
TWO_CONCEPTS = "a blue apple and a green vase"
SIX_CONCEPTS = "a blue apple, a green vase, a red book, a yellow clock, a pink cat and a black cup"


@contextmanager
def full_size_helpers() -> Iterator[Segmenter]:
    """CLIPSeg, and tiny decoders where the host looks for them."""
    comfy.utils.set_progress_bar_enabled(False)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, torch.inference_mode():
        for name, network in TINY_DECODERS.items():
            weights = randomised(network())
            save_file(
                {k: weight.clone() for k, weight in weights.items()}, Path(scratch, f"{name}.safetensors")
            )
        save_clipseg(Path(scratch, "clipseg"))
        folders = dict.fromkeys(("vae_approx", "loras"), ([scratch], folder_paths.supported_pt_extensions))
        with (
            mock.patch.dict(folder_paths.folder_names_and_paths, folders),
            mock.patch.dict(folder_paths.filename_list_cache, clear=True),
            mock.patch.object(folder_paths, "temp_directory", scratch),
        ):
            yield ClipSegSegmenter(Path(scratch, "clipseg"))


def with_concept_loras(rig: Rig, names: Sequence[str], tiny_decoder: bool) -> Rig:
    """One for each name, in every linear layer and convolution of the model. Needs `full_size_helpers`."""
    weights = {}
    for name, layer in rig.model.model.diffusion_model.named_modules(prefix="diffusion_model"):
        if isinstance(layer, torch.nn.Linear | torch.nn.Conv2d):
            outputs, inputs, *kernel = layer.weight.shape
            shapes = {"down": (LORA_RANK, inputs, *kernel), "up": (outputs, LORA_RANK, *[1] * len(kernel))}
            for part, shape in shapes.items():
                weights[f"{name}.lora_{part}.weight"] = torch.randn(shape).half() / 1000
    file = Path(folder_paths.get_folder_paths("loras")[0], f"{uuid4().hex}.safetensors")
    save_file(weights, file)
    model, clip = rig.model, rig.clip
    for name in names:
        model, clip = ConceptLora.execute(
            model, clip, rig.vae, file.name, name, segmenter=rig.segmenter, tiny_decoder=tiny_decoder
        ).args
    return rig.but(model=model, clip=clip)


def full_size_rig(family: str, side: int, segmenter: Segmenter, dtype: torch.dtype | None = None) -> Rig:
    models = detected(checkpoint(family, full_size=True), dtype)
    return Rig(*models, segmenter, (side, side), TWO_CONCEPTS, steps=50)


def full_size_flux_rig(segmenter: Segmenter) -> Rig:
    return _transformer_rig("Flux", FULL_FLUX, segmenter)


def _transformer_rig(family: str, layers: Layers, segmenter: Segmenter) -> Rig:
    """As people run these: 1024², and no negative pass."""
    models = random_model(family, layers, torch.bfloat16), random_clip(FAMILIES[family].encoder)
    return Rig(*models, full_flux_vae(), segmenter, (1024, 1024), TWO_CONCEPTS, steps=50, cfg=1.0)


# Each model with the settings that it is usually run with.
USUAL_RIGS: dict[str, Callable[[Segmenter], Rig]] = {
    "sd21": lambda segmenter: full_size_rig("SD20", 512, segmenter),
    "sdxl": lambda segmenter: full_size_rig("SDXL", 1024, segmenter).but(steps=30),
    "flux": lambda segmenter: full_size_flux_rig(segmenter).but(steps=30, scheduler="simple", ratio=6),
    "z-image": lambda segmenter: _transformer_rig("ZImage", FULL_Z_IMAGE, segmenter).but(
        steps=8, sampler_name="res_multistep", scheduler="simple"
    ),
}
