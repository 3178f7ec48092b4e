"""Every node that handles tensors, in half precision on the simulated device."""

import comfy.model_management as memory
import pytest
import torch
from comfy.cli_args import args
from comfy.supported_models_base import ClipTarget
from comfy.text_encoders.sam3_clip import SAM3ClipModelWrapper, SAM3TokenizerWrapper

from pico.nodes.check import Check
from pico.nodes.concept_masks import ConceptMasks
from pico.nodes.pick_noise import PickNoise
from pico.nodes.repair import Repair
from pico.nodes.role_check import RoleCheck
from pico.nodes.sam3_segmenter import Sam3SegmenterNode
from pico.tests.device.conftest import in_half_precision
from pico.tests.device.every_fix import sample_with_every_fix
from pico.tests.device.simulation import SECOND
from pico.tools.harness.transformer_architectures import random_clip, random_model


@pytest.fixture(
    params=[("unet", False), ("turbo", False), ("turbo", True)], ids=["unet", "turbo", "gpu-only"]
)
def rig(device, monkeypatch, request, caplog):
    """With --gpu-only, the latents, images and conditioning between nodes are on the device too."""
    name, gpu_only = request.param
    monkeypatch.setattr(args, "gpu_only", gpu_only)
    rig = in_half_precision(name)
    assert rig.model.load_device == rig.segmenter.helper.device == SECOND
    assert rig.model.model_dtype() == rig.segmenter.helper.dtype == torch.float16
    yield rig
    # PiCo Auto and PiCo Repair log an error and pass the image on.
    assert not [record.exc_info[1] for record in caplog.get_records("call") if record.exc_info]


@pytest.mark.parametrize("method", ["balanced", "paper"])
def test_second_device_runs_the_staged_nodes(rig, method):
    ranking = rig.score(0, method=method, preview_steps=1, stop_early=False)[0]
    noise = PickNoise.execute(ranking, 2)[0]
    latent, masks, report = rig.sample(3, model=rig.control(method=method, validation=False), noise=noise)
    assert "Masks updated" in report
    assert latent["samples"].isfinite().all()
    assert masks.any()


def test_second_device_places_things_in_painted_masks(rig):
    masks = torch.eye(2, device=memory.intermediate_device())[:, None].repeat(1, 2, 1)
    assert "then placed" in rig.sample(model=rig.control(masks=masks))[2]


def test_second_device_checks_and_repairs_an_image(rig):
    image = rig.decode(rig.but(prompt="a green cross").sample_stock())
    passed, _, _, failed, _ = Check.execute(image, rig.concepts, segmenter=rig.segmenter)
    assert not passed
    assert failed.shape == image.shape
    assert len(ConceptMasks.execute(image, rig.concepts, rig.segmenter)[0]) == 2
    sampling = 0, rig.steps, rig.cfg, rig.sampler_name, rig.scheduler
    _, changed, _ = Repair.execute(
        image, rig.model, rig.vae, rig.positive, rig.negative, *sampling, rig.segmenter
    )
    assert changed.any()


def test_second_device_runs_the_fixes_of_auto(rig):
    assert "Attention control" in sample_with_every_fix(rig)


def test_second_device_keeps_sam_3_beside_the_model(device, turbo, monkeypatch):
    monkeypatch.setattr(memory, "DISABLE_SMART_MEMORY", True)
    model = random_model(
        "SAM31", {"image_model": "SAM31", "img_size": 56, "depth": 1, "window_size": 4}, torch.float16
    )
    clip = random_clip(ClipTarget(SAM3TokenizerWrapper, SAM3ClipModelWrapper))
    rig = turbo.but(segmenter=Sam3SegmenterNode.execute(model, clip)[0], prompt="a circle")
    assert "Masks updated 2 times" in rig.sample(model=rig.control(method="paper"), steps=2)[2]
    assert [device.moves[name] for name in ("Flux", "SAM3")] == [1, 1]


def test_second_device_samples_with_the_role_checks_negative(turbo):
    rig = turbo.but(prompt="a ball chasing a dog", cfg=2.0)
    negative = RoleCheck.execute(rig.concepts)[4]
    assert len(negative) == 2
    assert rig.sample(model=rig.control(), negative=negative)[0]["samples"].isfinite().all()
