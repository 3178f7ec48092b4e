"""The keys under which the pack's patches sit on a MODEL."""

from comfy.model_patcher import ModelPatcher
from comfy.patcher_extension import WrappersMP

CONTROL = "pico_control"


def without_control(model: ModelPatcher) -> ModelPatcher:
    clone = model.clone()
    clone.remove_wrappers_with_key(WrappersMP.SAMPLER_SAMPLE, CONTROL)
    return clone
