"""Picking on flow models: many channels, a frame axis, and no negative."""

import comfy.sd
import pytest
import torch
from comfy_extras.nodes_custom_sampler import BasicGuider, KSamplerSelect, SamplerCustomAdvanced

from pico.nodes.host.noise import fitted
from pico.tests.spies import Halves, same, watch_noise
from pico.tools.harness.transformer_architectures import FAMILIES, random_model


@pytest.fixture(params=["Flux", "SD3", "ZImage", "QwenImage", "Anima", "Flux2", "Krea2"])
def name(request):
    """Chroma's latents are those of Flux."""
    return request.param


@pytest.mark.parametrize("method", ["balanced", "paper"])
def test_the_previews_start_from_the_noise_that_the_stock_sampler_draws(family, method):
    model, noises = watch_noise(family.model)
    rig = family.but(model=model, ratio=2, cfg=2.0, segmenter=Halves())
    ranking, _, seed, sheet, _ = rig.score(5, method=method, preview_steps=1, stop_early=False)
    previewed = list(noises)
    plain = rig.sample_stock(seed)
    assert {torch.equal(noises[-1], noise) for noise in previewed} == {True, False}
    assert same(rig.sample(ranking=ranking)[0], plain)
    assert sheet.isfinite().all()


def test_with_no_negative_a_preview_is_what_basic_guider_gives(family):
    segmenter = Halves()
    rig = family.but(ratio=1, segmenter=segmenter)
    _, noise, _, _, report = rig.score(5, negative=None, cfg=7.0, preview_steps=1)
    assert "took 1 model evaluations" in report
    assert "the previews run at cfg 1, not 7" in report
    guider, euler = BasicGuider.execute(rig.model, rig.positive)[0], KSamplerSelect.execute("euler")[0]
    latent = SamplerCustomAdvanced.execute(noise, guider, euler, torch.tensor([1.0, 0.0]), rig.latent)[0]
    torch.testing.assert_close(segmenter.images[0], rig.decode(latent), atol=1e-3, rtol=0)


def test_at_cfg_1_a_preview_step_costs_one_evaluation(family):
    rig = family.but(ratio=2, steps=8, segmenter=Halves())
    assert rig.score(5, preview_steps=3, stop_early=False)[0].evaluations == 6


def test_an_encoded_image_is_previewed_at_its_denoise(family):
    segmenter = Halves()
    rig = family.but(ratio=1, segmenter=segmenter)
    empty = fitted(rig.latent, rig.model)["samples"]
    latent = {"samples": torch.randn(empty.shape, generator=torch.manual_seed(0))}

    def distance(denoise):
        segmenter.images.clear()
        rig.score(5, latent_image=latent, denoise=denoise)
        return (segmenter.images[0] - rig.decode(latent)).abs().mean()

    assert distance(0.01) < distance(1.0) / 3


RADIANCE = FAMILIES["Chroma"].layers | {
    "in_channels": 3,
    "out_channels": 3,
    "patch_size": 16,
    "use_x0": True,
    "use_sequential_txt_ids": False,
    "nerf_hidden_size": 8,
    "nerf_mlp_ratio": 1,
    "nerf_depth": 1,
    "nerf_max_freqs": 2,
    "nerf_tile_size": 0,
    "nerf_final_head_type": "conv",
    "nerf_embedder_dtype": None,
}


def test_a_model_that_draws_pixels_and_has_no_latents(rig_of):
    vae = comfy.sd.VAE({"pixel_space_vae": torch.tensor(1.0)})
    rig = rig_of("Flux").but(model=random_model("ChromaRadiance", RADIANCE), vae=vae, size=(96, 64), ratio=2)
    ranking, _, seed, _, _ = rig.score(5)
    assert ranking.shape == (3, 64, 96)
    assert torch.tensor(ranking.entries[0].presence).isfinite().all()
    assert same(rig.sample(ranking=ranking)[0], rig.sample_stock(seed))
