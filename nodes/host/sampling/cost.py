"""Counting what the user's own render asks of the diffusion model."""

from typing import Any

from comfy.patcher_extension import WrapperExecutor
from torch import Tensor


class EvaluationCounter:
    """An APPLY_MODEL wrapper. An evaluation is one image through the model, so a guided step takes two."""

    evaluations = 0

    def __call__(self, executor: WrapperExecutor, x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        self.evaluations += len(x)
        return executor(x, *args, **kwargs)
