"""Inpainting models, clip skip and half precision."""

import nodes as stock
import pytest
import torch

from pico.tests.compat.parts import RIGHT
from pico.tests.spies import Halves, same, watch_attention
from pico.tools.harness.architectures import checkpoint, detected
from pico.tools.harness.rig import miniature_rig


def test_an_inpainting_model(sd15):
    weights, key = checkpoint("SD15"), "model.diffusion_model.input_blocks.0.0.weight"
    weights[key] = weights[key].repeat(1, 3, 1, 1)[:, :9]
    rig = sd15.but(model=detected(weights)[0])
    assert rig.model.model.concat_keys
    positive, negative, latent = stock.InpaintModelConditioning().encode(
        rig.positive, rig.negative, torch.rand(1, 64, 64, 3), rig.vae, RIGHT
    )
    given = {"positive": positive, "negative": negative, "latent_image": latent}
    ranking, _, seed, _, _ = rig.score(0, **given)
    result = rig.sample(model=rig.control(segmenter=Halves(logit=2, lead=4)), ranking=ranking, **given)[0]
    assert not same(result, rig.sample_stock(seed, **given))
    torch.testing.assert_close(result["samples"][..., :3], latent["samples"][..., :3], atol=1e-3, rtol=1e-3)


def test_clip_skip(sd15):
    rig = sd15.but(clip=stock.CLIPSetLastLayer().set_last_layer(sd15.clip, -2)[0])
    assert not torch.equal(rig.positive[0][0], sd15.positive[0][0])
    report = rig.sample(
        model=rig.control(segmenter=Halves(logit=2, lead=4)), positive=rig.encode(rig.prompt)
    )[2]
    assert "Control (balanced)" in report


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32])
def test_each_precision_is_kept_and_stays_finite(dtype):
    rig = miniature_rig().but(steps=3, ratio=2, size=(64, 64))
    unet = rig.model.model.diffusion_model
    unet.to(dtype).dtype = dtype
    model, calls = watch_attention(rig.control(method="paper", segmenter=Halves()))
    latent = rig.sample(model=model, ranking=rig.score(0)[0])[0]
    assert calls[0]["result"].dtype == dtype
    assert latent["samples"].isfinite().all()
