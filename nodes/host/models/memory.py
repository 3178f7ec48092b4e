"""Sharing the device with the diffusion model, through the host's memory management."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from types import SimpleNamespace
from typing import Any

import comfy.model_management as memory
import comfy.sampler_helpers
import torch
from comfy.model_patcher import ModelPatcher
from comfy.patcher_extension import WrapperExecutor
from comfy.samplers import CFGGuider
from comfy.sd import VAE
from torch import nn

type Conds = dict[str, Any]

CPU = torch.device("cpu")
HELPERS = "pico_helpers"
LOADING_MARGIN = 1.1  # the host's own


class HelperModel[Module: nn.Module]:
    """A helper network that the host loads and offloads. Plain layers cannot stream, so it loads whole.

    One that `gives_way` runs on the CPU for as long as there is no room beside the diffusion model.
    """

    def __init__(
        self, module: Module, device: torch.device, dtype: torch.dtype, gives_way: bool = False
    ) -> None:
        self._module = module.eval().requires_grad_(False).to(dtype)
        self.device, self.dtype = self._usual = device, dtype
        self.gives_way = gives_way
        self.patcher = ModelPatcher(module, device, CPU, memory.module_size(module))

    def loaded(self, working_bytes: float = 0) -> Module:
        memory.throw_exception_if_processing_interrupted()
        if self.device != self.patcher.load_device or _is_loaded(self.patcher):
            return self._module
        with beside_the_sampler(self.patcher):
            memory.load_models_gpu([self.patcher], working_bytes)
        if not _is_loaded(self.patcher):
            memory.load_models_gpu([self.patcher], working_bytes, force_full_load=True)
        return self._module

    def place(self, has_room: bool) -> None:
        place = self._usual if has_room else (CPU, torch.float32)
        if place[0] == self.device:
            return
        if not has_room:
            logging.info(
                "PiCo: %s runs on the CPU, to leave the GPU to the model.", type(self._module).__name__
            )
            others = [each for each in memory.current_loaded_models if each.model is not self.patcher]
            memory.free_memory(1e30, self.device, keep_loaded=others)
        self.device, self.dtype = place
        self._module.to(self.dtype)


class Helpers:
    """A PREPARE_SAMPLING wrapper. It loads a run's helpers along with the model, so that all stay loaded."""

    def __init__(self, vae: VAE, *owners: object) -> None:
        """A decoder or a segmenter keeps its HelperModel or its patcher in `helper`."""
        self._vae = vae
        self._helpers = [owner.helper for owner in owners if hasattr(owner, "helper")]

    def __call__(
        self,
        executor: WrapperExecutor,
        model: ModelPatcher,
        shape: Sequence[int],
        conds: Conds,
        **options: Any,
    ) -> Any:
        if model.get_additional_models_with_key(HELPERS):  # An outer wrapper has seen to it.
            return executor(model, shape, conds, **options)
        sharing = self.place(model, shape, conds)
        in_use = [each for each in _in_use(model.load_device) if each is self._vae.patcher]
        model.set_additional_models(HELPERS, list(dict.fromkeys(sharing + in_use)))
        try:
            return executor(model, shape, conds, **options)
        finally:
            model.remove_additional_models(HELPERS)

    def place(self, model: ModelPatcher, shape: Sequence[int], conds: Conds) -> list[ModelPatcher]:
        """Settles where each helper runs, and gives those that share the model's GPU."""
        patchers = {each: getattr(each, "patcher", each) for each in self._helpers}
        sharing = {each: own for each, own in patchers.items() if own.load_device == model.load_device != CPU}
        has_room = not sharing or _all_fit(model, list(sharing.values()), shape, conds)
        giving_way = [each for each in sharing if isinstance(each, HelperModel) and each.gives_way]
        for helper in giving_way:
            helper.place(has_room)
        return [own for each, own in sharing.items() if has_room or each not in giving_way]


def _all_fit(
    model: ModelPatcher, helpers: Sequence[ModelPatcher], shape: Sequence[int], conds: Conds
) -> bool:
    """For one image, so that the answer is the same for a batch and for the previews of its images."""
    if memory.vram_state == memory.VRAMState.NO_VRAM:
        return False
    device = model.load_device
    controlnets, for_controlnets = comfy.sampler_helpers.get_additional_models(conds, model.model_dtype())
    wanted, _ = comfy.sampler_helpers.estimate_memory(model, [1, *shape[1:]], conds)
    working = max(
        memory.minimum_inference_memory(), wanted + for_controlnets + memory.extra_reserved_memory()
    )
    everything = [model, *model.get_nested_additional_models(), *controlnets, *helpers]
    weights = sum(each.model_size() for each in everything if each.load_device == device)
    evictable = sum(each.loaded_size() for each in _loaded() if each.load_device == device)
    return weights * LOADING_MARGIN + working <= memory.get_free_memory(device) + evictable


@contextmanager
def beside_the_sampler(patcher: ModelPatcher) -> Iterator[None]:
    """While the host loads this network, the models in use give up no more room than it needs.

    The host loads whatever a model's patches name along with that model, and evicts only the others.
    """
    in_use = [each for each in _in_use(patcher.load_device) if not each.is_clone(patcher)]
    # It takes them last to first, and the largest should be the one to make room.
    patch = SimpleNamespace(models=lambda: sorted(in_use, key=lambda each: each.model_size()))
    options = patcher.model_options
    patcher.model_options = options | {"transformer_options": {"patches": {HELPERS: [patch]}}}
    try:
        yield
    finally:
        patcher.model_options = options


def vae_beside_the_sampler(vae: VAE) -> AbstractContextManager[None]:
    """A VAE that must load whole would make the models beside it load whole too."""
    return nullcontext() if vae.disable_offload else beside_the_sampler(vae.patcher)


@contextmanager
def sampler_reloaded(guider: CFGGuider, latent_shape: Sequence[int]) -> Iterator[None]:
    """Loading a helper in mid-run may evict the model and revert its LoRAs, and the sampler never checks."""
    before = _residence()
    yield
    if _residence() != before:
        load_sampler(guider, latent_shape)


def load_sampler(guider: CFGGuider, latent_shape: Sequence[int], spare_bytes: int = 0) -> None:
    model = guider.model_patcher
    wanted, needed = comfy.sampler_helpers.estimate_memory(model, latent_shape, guider.conds)
    _, for_controlnets = comfy.sampler_helpers.get_additional_models(guider.conds, model.model_dtype())
    memory.load_models_gpu(
        [model, *guider.loaded_models],
        memory_required=wanted + for_controlnets + spare_bytes,
        minimum_memory_required=needed + for_controlnets + spare_bytes,
    )


def _loaded(in_use: bool = False) -> list[ModelPatcher]:
    return [patcher for patcher in memory.loaded_models(in_use) if patcher is not None]  # None once freed


def _in_use(device: torch.device) -> list[ModelPatcher]:
    """Those that the host was last asked for. On the CPU, nothing is ever evicted."""
    return [each for each in _loaded(in_use=True) if each.load_device == device != CPU]


def _is_loaded(patcher: ModelPatcher) -> bool:
    return patcher in _loaded() and patcher.loaded_size() >= patcher.model_size()


def _residence() -> dict[int, int]:
    return {id(patcher): patcher.loaded_size() for patcher in _loaded()}
