"""ComfyUI's real memory manager, with the simulated device's memory as its budget."""

import comfy.model_management as memory
import pytest
import torch

from pico.nodes.host.models.decoders import TINY_DECODERS, TinyDecoder
from pico.nodes.host.models.memory import Helpers
from pico.tests.compat.parts import with_lora
from pico.tests.device.every_fix import sample_with_every_fix
from pico.tests.device.simulation import CPU, SECOND
from pico.tools.harness.architectures import randomised

RUNS = {
    "control": lambda rig: rig.sample(model=rig.control(method="paper")),
    "picking": lambda rig: rig.score(0, method="paper", preview_steps=1),
    "auto": sample_with_every_fix,
}


@pytest.fixture
def rig(turbo, device):
    """Its prompts are encoded, and nothing is loaded."""
    assert turbo.positive and turbo.negative
    memory.unload_all_models()
    device.moves.clear()
    return turbo


def leave_room_for_the_model_alone(device, rig):
    helpers = rig.segmenter.helper.patcher.model_size() + rig.vae.patcher.model_size()
    device.budget = (
        device.used + memory.minimum_inference_memory() + 1.1 * rig.model.model_size() + helpers / 2
    )


@pytest.mark.parametrize("smart", [True, False], ids=["smart memory", "no smart memory"])
@pytest.mark.parametrize("run", RUNS.values(), ids=RUNS)
def test_second_device_loads_each_network_once(device, rig, monkeypatch, run, smart):
    monkeypatch.setattr(memory, "DISABLE_SMART_MEMORY", not smart)
    run(rig)
    assert [device.moves[name] for name in ("Flux", "ClipSeg", "Autoencoder")] == [1, 1, 1]


@pytest.mark.parametrize("run", RUNS.values(), ids=RUNS)
def test_second_device_leaves_the_segmenter_on_the_cpu_when_memory_is_short(device, rig, run):
    leave_room_for_the_model_alone(device, rig)
    run(rig)
    assert (rig.segmenter.helper.device, rig.segmenter.helper.dtype) == (CPU, torch.float32)
    assert [device.moves[name] for name in ("Flux", "ClipSeg", "Autoencoder")] == [1, 0, 1]


@pytest.mark.parametrize("state", [memory.VRAMState.NORMAL_VRAM, memory.VRAMState.NO_VRAM])
def test_second_device_gives_the_same_image_when_the_model_does_not_fit(device, rig, monkeypatch, state):
    model = rig.control(model=with_lora(rig.model, "diffusion_model.img_in.weight"), method="paper")
    roomy = rig.sample_stock(model=model)["samples"]
    with monkeypatch.context() as short:
        short.setattr(device, "budget", memory.minimum_inference_memory() + rig.model.model_size() / 2)
        short.setattr(memory, "vram_state", state)
        memory.unload_model_and_clones(rig.model)
        tight = rig.sample_stock(model=model)["samples"]
    assert rig.model.loaded_size() < rig.model.model_size()
    assert rig.segmenter.helper.device == CPU
    assert (tight - roomy).norm() < 0.02 * roomy.norm()
    rig.sample_stock(model=model)
    assert rig.segmenter.helper.device == SECOND


@pytest.mark.parametrize("short", [False, True])
def test_second_device_keeps_the_tiny_decoder(device, rig, monkeypatch, tmp_path, short):
    name = "taesd_decoder" if rig.vae.latent_channels == 4 else "taef1_decoder"
    torch.save(randomised(TINY_DECODERS[name]()), file := tmp_path / f"{name}.pth")
    decoder = TinyDecoder(file, 8)
    monkeypatch.setattr("pico.nodes.host.control.patch.choose_decoder", lambda *_: decoder)
    monkeypatch.setattr(memory, "DISABLE_SMART_MEMORY", True)
    if short:
        leave_room_for_the_model_alone(device, rig)
        device.budget += 1.1 * decoder.helper.patcher.model_size()
    RUNS["control"](rig.but(size=(32, 32)))
    assert [device.moves[name] for name in ("Flux", "Decoder", "Autoencoder")] == [1, 1, 0]


def test_second_device_catches_helpers_that_are_not_loaded_with_the_model(device, rig, monkeypatch):
    monkeypatch.setattr(memory, "DISABLE_SMART_MEMORY", True)
    monkeypatch.setattr(Helpers, "place", lambda *_: [])
    RUNS["control"](rig)
    assert device.moves["ClipSeg"] > 4
