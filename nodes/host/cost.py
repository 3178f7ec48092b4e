"""Counting what a run asks of the diffusion model."""

from typing import Any

from comfy.model_patcher import ModelPatcher
from comfy.patcher_extension import WrapperExecutor, WrappersMP
from torch import Tensor


class EvaluationCounter:
    """One evaluation is one image through the model once, so a guided step takes two."""

    def __init__(self) -> None:
        self.evaluations = 0

    def watching(self, model: ModelPatcher) -> ModelPatcher:
        watched = model.clone()
        watched.add_wrapper(WrappersMP.APPLY_MODEL, self._count)
        return watched

    def _count(self, executor: WrapperExecutor, x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        self.evaluations += len(x)
        return executor(x, *args, **kwargs)
