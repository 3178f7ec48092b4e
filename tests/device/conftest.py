"""The real ComfyUI, told that the simulated device is its GPU."""

from collections import Counter
from functools import cache

import comfy.model_management as memory
import pytest
import torch
from comfy.cli_args import args
from comfy.model_patcher import ModelPatcher

from pico.tests.device.simulation import CPU, SECOND, AnyDeviceGenerator, SecondDevice
from pico.tools.harness.rig import miniature_rig


@pytest.fixture
def device(monkeypatch):
    """Its `budget` is its memory in bytes, and `moves` counts each network's loads and offloads."""
    device = SecondDevice()
    device.budget, device.moves = 24 * 2**30, Counter()
    statistics = {"active_bytes.all.current": 0, "reserved_bytes.all.current": 0}
    monkeypatch.setattr(torch.cuda, "memory_stats", lambda _: statistics)
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda _: (device.budget - device.used, device.budget))
    monkeypatch.setattr(torch, "Generator", AnyDeviceGenerator)
    monkeypatch.setattr(memory, "get_torch_device", lambda: SECOND)
    monkeypatch.setattr(memory, "vram_state", memory.VRAMState.NORMAL_VRAM)
    monkeypatch.setattr(memory, "current_loaded_models", [])
    monkeypatch.setattr(args, "force_fp16", True)
    monkeypatch.setattr(args, "fp16_vae", True)
    for method in ("partially_load", "partially_unload", "detach"):
        monkeypatch.setattr(ModelPatcher, method, counting_moves(getattr(ModelPatcher, method), device.moves))
    with device:
        yield device
        memory.unload_all_models()


def counting_moves(method, moves):
    def counted(patcher, *args, **kwargs):
        before = patcher.loaded_size()
        result = method(patcher, *args, **kwargs)
        if patcher.load_device != CPU and patcher.loaded_size() != before:
            moves[type(patcher.model).__name__] += 1
        return result

    return counted


def in_half_precision(name):
    rig = _built(name, args.gpu_only)
    rig.segmenter.helper.place(has_room=True)
    return rig


@cache
def _built(name, gpu_only):
    """With --gpu-only, ComfyUI's objects are built with other devices."""
    rig = miniature_rig(name)
    for network in (rig.model.model.diffusion_model, rig.vae.first_stage_model):
        network.half()
    rig.model.model.diffusion_model.dtype = rig.vae.vae_dtype = torch.float16
    return rig.but(steps=4, ratio=2)


@pytest.fixture(scope="package", autouse=True)
def release_the_miniatures():
    yield
    _built.cache_clear()


@pytest.fixture(params=["unet", "turbo"])
def miniature(device, request):
    """A UNet and a transformer."""
    return in_half_precision(request.param)


@pytest.fixture
def turbo(device):
    return in_half_precision("turbo")
