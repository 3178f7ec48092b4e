"""Trains the flow model's T5 to the same habits as the UNets' text encoder."""

from pathlib import Path

import torch
from comfy.text_encoders.t5 import T5LayerNorm

from .. import files
from ..flux import T5_TABLE, build_flux_clip
from .text_encoder import train_encoder


def train(folder: Path, steps: int = 500) -> None:
    torch.manual_seed(0)
    clip = build_flux_clip()
    encoder = clip.cond_stage_model.t5xxl.transformer
    for module in encoder.modules():
        if isinstance(module, T5LayerNorm):
            torch.nn.init.ones_(module.weight)
    train_encoder(clip, "t5xxl", encoder, T5_TABLE, folder / files.T5, steps)
