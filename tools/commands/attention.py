"""Measure the share of an image's attention that the concepts' words take, in each miniature."""

import argparse
from collections.abc import Callable
from statistics import fmean
from typing import Any

import comfy.utils
import torch
from torch import Tensor

from ...nodes.host.control.transformer_edit import OVERRIDE
from ...pico_core.control.attention import attention_map, split_heads
from ..evaluation.trials import draw_trials, miniature_prompts
from ..harness.rig import Rig, miniature_rig
from ..miniature.captions import TUNING
from ..miniature.loading import MINIATURES

PROMPTS = 50


@torch.inference_mode()
def main(arguments: list[str]) -> int:
    argparse.ArgumentParser(description=__doc__).parse_args(arguments)
    comfy.utils.set_progress_bar_enabled(False)
    prompts = [prompt for prompt in miniature_prompts(0, TUNING) if prompt.task == "binding"]
    for name in MINIATURES:
        rig = miniature_rig(name).but(cfg=1.0)
        runs = [
            _shares(rig.but(prompt=trial.prompt.text), trial.seed, joint=name == "turbo")
            for trial in draw_trials(0, prompts, PROMPTS)
        ]
        text, concepts = torch.stack(runs).mean(dim=0).T.tolist()
        by_block = ", ".join(f"{share:.1%}" for share in concepts)
        print(f"{name}: text {fmean(text):.1%}, concepts {fmean(concepts):.1%} (by block: {by_block})")
    return 0


def _shares(rig: Rig, seed: int, joint: bool) -> Tensor:
    """[blocks, 2]: of all the text and of the concepts, as means over steps, heads and pixels."""
    assert rig.concepts.tokens
    words = [position for concept in rig.concepts.tokens.concepts for position in concept]
    text, shares = rig.positive[0][0].shape[1], []

    def watch(
        kernel: Callable[..., Tensor], q: Tensor, k: Tensor, v: Tensor, heads: int, **kwargs: Any
    ) -> Tensor:
        if joint or k.shape[1] == text:
            pixels, keys = (q[:, :, text:], k) if joint else (split_heads(q, heads), split_heads(k, heads))
            by_key = attention_map(pixels, keys).mean(dim=(0, 1, 2))
            shares.append([by_key[:text].sum(), by_key[words].sum()])
        return kernel(q, k, v, heads, **kwargs)

    model = rig.model.clone()
    model.model_options["transformer_options"][OVERRIDE] = watch
    rig.sample_stock(seed, model=model)
    return torch.tensor(shares).unflatten(0, (rig.steps, -1)).mean(dim=0)
