"""Published architectures with random weights, loaded through the host's own detection."""

import comfy.sd
import pytest
import torch
from comfy.taesd.taesd import TAESD
from comfy_extras.nodes_clip_sdxl import CLIPTextEncodeSDXL
from comfy_extras.nodes_model_advanced import ModelSamplingDiscrete

from pico.tests.auto.fixing import assert_every_fix_runs
from pico.tests.spies import Halves
from pico.tools.harness.architectures import checkpoint, detected, randomised


@pytest.fixture(scope="module", params=["SD15", "SD20", "SDXL"])
def family(request, rig):
    with torch.inference_mode():
        model, clip, vae = detected(checkpoint(request.param))
    assert type(model.model.model_config).__name__ == request.param
    prompt = "a blue apple and a green vase"
    return rig.but(model=model, clip=clip, vae=vae, prompt=prompt, size=(64, 48), steps=4, ratio=2)


@pytest.mark.parametrize("method", ["balanced", "paper"])
def test_the_whole_graph_runs_and_the_patch_changes_the_output(family, method):
    ranking, _, seed, _, _ = family.score(1, method=method, preview_steps=2)
    # Validation would discard all that the miniature's segmenter finds in these images.
    latent, masks, _ = family.sample(model=family.control(method=method, validation=False), ranking=ranking)
    assert family.decode(latent).isfinite().all()
    assert masks.shape == (2, 48, 64)
    assert (latent["samples"] - family.sample_stock(seed)["samples"]).abs().mean() > 0.01


def test_every_fix_of_pico_auto_runs(family):
    def encode_for_sdxl(clip, text):
        return CLIPTextEncodeSDXL.execute(clip, 64, 48, 0, 0, 64, 48, text, text)[0]

    is_sdxl = type(family.model.model.model_config).__name__ == "SDXL"
    assert_every_fix_runs(family.but(cfg=1.0, size=(64, 64)), encode_for_sdxl if is_sdxl else None)


def test_zero_strength_is_stock(family):
    latent = family.sample(model=family.control(strength=0))[0]
    assert torch.equal(latent["samples"], family.sample_stock()["samples"])


def test_weights_of_1_give_stock_attention(family):
    """The edit is installed in every block here, so its plain part must be the host's own."""
    model = ModelSamplingDiscrete().patch(family.model, "v_prediction", False)[0]
    idle = family.control(model=model, segmenter=Halves(), concept_mask=False, exclusive_mask=False)
    assert torch.equal(
        family.sample_stock(model=idle)["samples"], family.sample_stock(model=model)["samples"]
    )


@pytest.mark.parametrize("node", ["control", "score"])
def test_a_vae_with_other_channels_is_refused(rig, node):
    vae = comfy.sd.VAE(randomised(TAESD(latent_channels=16)))
    with pytest.raises(ValueError, match="4 channels, but the VAE takes 16"):
        rig.control(vae=vae) if node == "control" else rig.score(0, vae=vae)
