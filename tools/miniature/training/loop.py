"""The optimisation that every part shares."""

import random
import sys
from collections.abc import Callable
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from tqdm import trange

WARM_UP_STEPS = 100


def initialise(model: nn.Module) -> None:
    """ComfyUI's layers skip initialisation, so call torch's own."""
    for module in model.modules():
        for kind in (nn.Linear, nn.Conv2d, nn.Embedding, nn.LayerNorm, nn.GroupNorm, nn.RMSNorm):
            if isinstance(module, kind):
                kind.reset_parameters(module)  # type: ignore[arg-type]
    model.requires_grad_(True)


def seeded(seed: int) -> random.Random:
    torch.manual_seed(seed)
    return random.Random(seed)


def bfloat16(like: Tensor) -> torch.autocast:
    return torch.autocast(like.device.type, torch.bfloat16)


def fit(
    model: nn.Module,
    next_loss: Callable[[], Tensor],
    steps: int,
    rate: float,
) -> None:
    """Muon on the hidden matrices and AdamW on the rest, with the rate falling to zero."""
    hidden = {p: _as_matrix(p) for n, p in model.named_parameters() if _is_hidden(n, p)}
    rest = [p for p in model.parameters() if p not in hidden]
    optimisers: list[torch.optim.Optimizer] = [
        torch.optim.AdamW(rest, lr=rate, betas=(0.9, 0.99), weight_decay=0, fused=True)
    ]
    if hidden:  # A LoRA's matrices are all too thin.
        optimisers.append(
            torch.optim.Muon(hidden.values(), lr=rate, weight_decay=0.02, adjust_lr_fn="match_rms_adamw")
        )
    mean_loss = 0.0
    for step in (progress := trange(steps, mininterval=10)):
        loss = next_loss()
        model.zero_grad()
        loss.backward()
        if not nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True).isfinite():
            progress.write(f"Step {step} overflowed in bfloat16 and was skipped.", file=sys.stderr)
            continue
        for parameter, matrix in hidden.items():
            matrix.grad = None if parameter.grad is None else parameter.grad.flatten(1)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate * min((step + 1) / WARM_UP_STEPS, 1 - step / steps)
            optimiser.step()
        mean_loss += (loss.item() - mean_loss) / min(step + 1, 100)
        progress.set_postfix(loss=f"{mean_loss:.5f}", refresh=False)


def _is_hidden(name: str, parameter: Tensor) -> bool:
    is_table = "embedding" in name or "shared" in name
    return parameter.ndim > 1 and min(parameter.flatten(1).shape) >= 32 and not is_table


def _as_matrix(parameter: Tensor) -> Tensor:
    """Muon takes only matrices. This view shares the parameter's storage."""
    return parameter.detach().view(len(parameter), -1)


def save(weights: dict[str, Tensor], file: Path) -> None:
    halved = {name: w.half() if w.is_floating_point() else w for name, w in weights.items()}
    save_file({name: w.cpu().contiguous() for name, w in halved.items()}, file)
