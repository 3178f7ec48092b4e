"""Trains a flow model on the corpus, and distils its guidance and its steps into 8 steps at CFG 1."""

import copy
import math
from itertools import pairwise
from pathlib import Path
from unittest import mock

import comfy.model_management
import torch
from comfy.model_base import BaseModel
from torch import Tensor, nn
from torch.nn import functional

from ....pico_core.control.attention import attention_map, join_heads
from .. import files
from ..flux import build_flux
from ..loading import load_flux_clip
from .corpus import UNCAPTIONED, draw_corpus, token_ids
from .loop import bfloat16, fit, initialise, save, seeded

STEPS, BATCH = 10_000, 64
DISTILLING = 0.1  # further steps, as a share of the teacher's
STUDENT_STEPS = 8
TEACHER_STEPS = 2  # for each of the student's
GUIDANCE = 3.0

type Text = tuple[Tensor, Tensor]  # T5's tokens and CLIP's pooled vector


class Examples:
    def __init__(self, folder: Path, steps: int) -> None:
        corpus, clip = draw_corpus(seeded(2), steps * BATCH), load_flux_clip(folder)
        self._latents = corpus.latents()
        self.device = device = self._latents.device
        captions, encoders = [*corpus.captions, ""], clip.cond_stage_model.to(device)
        self._t5, self._tokens = encoders.t5xxl.transformer, token_ids(clip, "t5xxl", captions).to(device)
        chunks = token_ids(clip, "l", captions).to(device).split(1024)
        with torch.no_grad():
            self._pooled = torch.cat([encoders.clip_l.transformer.text_model(chunk)[2] for chunk in chunks])

    @torch.no_grad()
    def text(self, rows: Tensor) -> Text:
        """Row -1 is the empty prompt."""
        return self._t5(self._tokens[rows], None)[0], self._pooled[rows]

    def draw(self, uncaptioned: float) -> tuple[Tensor, Text]:
        rows = torch.randint(len(self._latents), [BATCH], device=self.device)
        captioned = torch.rand(BATCH, device=self.device) >= uncaptioned
        return self._latents[rows], self.text(rows.where(captioned, -1))


def _plain_attention(_: object, q: Tensor, k: Tensor, v: Tensor, *args: object, **kwargs: object) -> Tensor:
    return join_heads(attention_map(q, k) @ v)


def _flow(network: nn.Module, noisy: Tensor, sigma: Tensor, text: Text) -> Tensor:
    # On a CPU, the fused kernels are slow to differentiate.
    options = {"optimized_attention_override": _plain_attention} if noisy.is_cpu else {}
    with bfloat16(noisy):
        return network(noisy, sigma.flatten(), *text, transformer_options=options).float()


def _untrained() -> BaseModel:
    model = build_flux()
    initialise(model.diffusion_model)
    for name, parameter in model.diffusion_model.named_parameters():
        if any(output in name for output in ("_mod.", "modulation.", "final_layer.")):
            parameter.detach().zero_()
    for module in model.diffusion_model.modules():
        if isinstance(module, nn.LayerNorm):  # ComfyUI adds residuals in place to what these have seen.
            module.register_forward_pre_hook(lambda _, inputs: inputs[0].clone())
    return model


def _teach(model: BaseModel, examples: Examples, steps: int) -> None:
    def next_loss() -> Tensor:
        clean, text = examples.draw(UNCAPTIONED)
        sigma = model.model_sampling.sigma(torch.rand_like(clean[:, :1, :1, :1]))
        noise = torch.randn_like(clean)
        flow = _flow(model.diffusion_model, clean.lerp(noise, sigma), sigma, text)
        return functional.mse_loss(flow, noise - clean)

    fit(model.diffusion_model, next_loss, steps, rate=5e-3)


def _distil(model: BaseModel, examples: Examples, steps: int) -> None:
    """One unguided step of the student learns to land where several guided steps of the teacher do."""
    teacher, sigma_at = copy.deepcopy(model.diffusion_model), model.model_sampling.sigma
    empty = examples.text(torch.full([BATCH], -1, device=examples.device))

    @torch.no_grad()
    def teachers_flow(noisy: Tensor, time: Tensor, text: Text) -> Tensor:
        end = (time - 1 / STUDENT_STEPS).clamp(min=1e-4)
        sigmas = [sigma_at(time.lerp(end, step / TEACHER_STEPS)) for step in range(TEACHER_STEPS + 1)]
        moved = torch.zeros_like(noisy)
        for sigma, following in pairwise(sigmas):
            unguided, guided = (_flow(teacher, noisy + moved, sigma, each) for each in (empty, text))
            moved += (following - sigma) * unguided.lerp(guided, GUIDANCE)
        return moved / (sigmas[-1] - sigmas[0])

    def next_loss() -> Tensor:
        clean, text = examples.draw(uncaptioned=0.02)
        # Every run starts at 1, so that time is drawn most often.
        time = (0.02 + 1.08 * torch.rand_like(clean[:, :1, :1, :1])).clamp(max=1)
        noisy = clean.lerp(torch.randn_like(clean), sigma_at(time))
        flow = _flow(model.diffusion_model, noisy, sigma_at(time), text)
        return functional.mse_loss(flow, teachers_flow(noisy, time, text))

    fit(model.diffusion_model, next_loss, steps, rate=1.5e-3)


def train(folder: Path, steps: int = STEPS) -> None:
    examples = Examples(folder, steps)
    model = _untrained().to(examples.device)
    # ComfyUI's fast rotary kernel has no gradient.
    with mock.patch.object(comfy.model_management, "in_training", True):
        _teach(model, examples, steps)
        save(model.diffusion_model.state_dict(), folder / files.TEACHER)
        _distil(model, examples, math.ceil(DISTILLING * steps))
    save(model.diffusion_model.state_dict(), folder / files.TURBO)
