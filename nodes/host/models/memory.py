"""Sharing the device with the diffusion model, through the host's memory management."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Generic, TypeVar

import comfy.model_management
import comfy.sampler_helpers
import torch
from comfy.model_patcher import ModelPatcher
from comfy.samplers import CFGGuider
from torch import nn

Module = TypeVar("Module", bound=nn.Module)


class HelperModel(Generic[Module]):
    """A helper network that the host loads and offloads. Plain layers cannot stream, so it loads whole."""

    def __init__(self, module: Module, device: torch.device, dtype: torch.dtype) -> None:
        self._module = module.eval().requires_grad_(False).to(dtype)
        self.device, self.dtype = device, dtype
        offload = device if device.type == "cpu" else comfy.model_management.unet_offload_device()
        self.patcher = ModelPatcher(module, device, offload)

    def loaded(self, working_bytes: float = 0) -> Module:
        comfy.model_management.throw_exception_if_processing_interrupted()
        comfy.model_management.load_models_gpu([self.patcher], working_bytes, force_full_load=True)
        return self._module


@contextmanager
def sampler_reloaded(guider: CFGGuider, latent_shape: Sequence[int]) -> Iterator[None]:
    """Loading a helper in mid-run may evict the model and revert its LoRAs, and the sampler never checks."""
    yield
    model = guider.model_patcher
    wanted, needed = comfy.sampler_helpers.estimate_memory(model, latent_shape, guider.conds)
    _, for_controlnets = comfy.sampler_helpers.get_additional_models(guider.conds, model.model_dtype())
    comfy.model_management.load_models_gpu(
        [model, *guider.loaded_models],
        memory_required=wanted + for_controlnets,
        minimum_memory_required=needed + for_controlnets,
    )
