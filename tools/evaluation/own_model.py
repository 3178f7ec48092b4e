"""A user's own model files as a rig, loaded as ComfyUI's loader nodes load them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import comfy.latent_formats
import comfy.sd
import comfy.utils

from ...nodes.host.models import clipseg_files
from ...nodes.host.models.clipseg import ClipSegSegmenter
from ..harness.rig import Rig
from ..miniature.loading import Models
from .setting import ModelFiles


def own_rig(files: ModelFiles, segmenter_name: str | None) -> Rig:
    model, clip, vae = load_models(files)
    name = segmenter_name or clipseg_files.DEFAULT_FOLDER
    segmenter = ClipSegSegmenter(Path(name) if Path(name).is_dir() else clipseg_files.locate(name))
    side = 512 if isinstance(model.model.latent_format, comfy.latent_formats.SD15) else 1024
    return Rig(model, clip, vae, segmenter, (side, side), steps=30)


def load_models(files: ModelFiles) -> Models:
    with _reading("a checkpoint or a diffusion model", files.checkpoint):
        if files.encoders and files.vae:
            model, clip, vae = comfy.sd.load_diffusion_model(str(files.checkpoint)), None, None
        else:
            model, clip, vae, _ = comfy.sd.load_checkpoint_guess_config(str(files.checkpoint))
    if files.encoders:
        with _reading(f"text encoders of type {files.encoder_type}", *files.encoders):
            kind = comfy.sd.CLIPType[files.encoder_type.upper()]
            clip = comfy.sd.load_clip(list(map(str, files.encoders)), clip_type=kind)
    if files.vae:
        with _reading("a VAE", files.vae):
            weights, metadata = comfy.utils.load_torch_file(str(files.vae), return_metadata=True)
            vae = comfy.sd.VAE(weights, metadata=metadata)
            vae.throw_exception_if_invalid()
    if clip is None:
        raise ValueError(f"{files.checkpoint} holds no text encoder. Name its files with --encoder.")
    if vae is None or vae.first_stage_model is None:
        raise ValueError(f"{files.checkpoint} holds no VAE. Name its file with --vae.")
    return model, clip, vae


@contextmanager
def _reading(kind: str, *paths: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # ComfyUI, torch and safetensors share no narrower class.
        raise ValueError(f"ComfyUI cannot load {', '.join(map(str, paths))} as {kind}: {error}") from error
