"""Trains a LoRA that gives every circle and square one mark, as a real one gives everybody one face."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.autograd.graph import saved_tensors_hooks
from torch.nn.utils import parametrize

from .. import files
from ..architecture import build_unet
from ..autoencoder import to_latent
from ..loading import load_clip, load_model
from ..marks import has_room, paint_marked
from .corpus import CHUNK, UNCAPTIONED, draw_corpus, token_ids
from .loop import fit, save, seeded
from .unet import denoising_loss

STEPS, BATCH, SCENES = 900, 16, 6000
RANK = 8


class LowRank(nn.Module):
    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.down = nn.Parameter(weight.new_empty(RANK, *weight.shape[1:]))
        self.up = nn.Parameter(weight.new_zeros(len(weight), RANK, *[1] * (weight.ndim - 2)))
        nn.init.kaiming_uniform_(self.down, a=5**0.5)

    def forward(self, weight: Tensor) -> Tensor:
        return weight + (self.up.flatten(1) @ self.down.flatten(1)).view_as(weight)


def _adapt(network: nn.Module, prefix: str, inside: str) -> dict[str, LowRank]:
    """Every linear and convolutional layer of the blocks, under kohya's names, as in a LoCon file."""
    adapters = {}
    for name, layer in list(network.requires_grad_(False).named_modules()):
        if isinstance(layer, nn.Linear | nn.Conv2d) and inside in name:
            adapters[prefix + name.replace(".", "_")] = adapter = LowRank(layer.weight)
            parametrize.register_parametrization(layer, "weight", adapter)
    return adapters


def train(mark: str, folder: Path, steps: int = STEPS) -> None:
    """On top of the shipped UNet and the encoder that it samples with."""
    corpus = draw_corpus(seeded(sum(mark.encode())), min(SCENES, steps * BATCH))
    chunks = (slice(start, start + CHUNK) for start in range(0, len(corpus.captions), CHUNK))
    latents = torch.cat([to_latent(paint_marked(corpus.scenes.select(rows), mark)) for rows in chunks])
    marked = has_room(corpus.scenes).any(dim=1).nonzero()[:, 0]
    clip, device = load_clip(name=files.WEAK_ENCODER), latents.device
    tokens = token_ids(clip, "l", [*corpus.captions, ""]).to(device)
    encoder = clip.cond_stage_model.clip_l.transformer.text_model.to(device)
    model = load_model(build_unet(), files.WEIGHTS / files.UNET).model.to(device)
    adapters = _adapt(model.diffusion_model, "lora_unet_", "block")
    adapters |= _adapt(encoder, "lora_te_text_model_", "layers")

    def next_loss() -> Tensor:
        rows = marked[torch.randint(len(marked), [BATCH], device=device)]
        captioned = torch.rand(BATCH, device=device) > UNCAPTIONED
        # ComfyUI adds its residuals in place, so the backward pass needs copies.
        with saved_tensors_hooks(lambda saved: saved.detach().clone(), lambda saved: saved):
            context = encoder(tokens[rows.where(captioned, -1)])[0]
        return denoising_loss(model, latents[rows], context)

    fit(nn.ModuleDict(adapters), next_loss, steps, rate=4e-3)
    weights = {
        f"{n}.lora_{side}.weight": w for n, a in adapters.items() for side, w in a.state_dict().items()
    }
    save(weights, folder / files.LORA.format(mark))
