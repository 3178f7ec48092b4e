"""Counting what a run asks of the diffusion model."""

from typing import Any

from comfy.model_patcher import ModelPatcher
from comfy.patcher_extension import WrapperExecutor, WrappersMP
from torch import Tensor


class EvaluationCounter:
    """One evaluation is one image through the model once, so a guided step takes two."""

    def __init__(self, own_clone: ModelPatcher) -> None:
        # No further clone: the host loses track of a model when a clone and its parent are freed together.
        self.evaluations = 0
        own_clone.add_wrapper(WrappersMP.APPLY_MODEL, self._count)

    def _count(self, executor: WrapperExecutor, x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        self.evaluations += len(x)
        return executor(x, *args, **kwargs)
