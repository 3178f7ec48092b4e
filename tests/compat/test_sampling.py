"""Stages, second passes, inpainting and sizes."""

import nodes as stock
import pytest
import torch

from pico.tests.compat.parts import LEFT, RIGHT
from pico.tests.control.edits import assert_edited, in_columns, paper_weights
from pico.tests.spies import Halves, same, watch_attention


def test_two_stages_are_controlled_as_one_run_is(rig):
    model = rig.control(method="paper", segmenter=Halves())

    def stage(latent, start, end, first):
        switch = "enable" if first else "disable"
        settings = (8, rig.cfg, "euler", "normal", rig.positive, rig.negative)
        return stock.KSamplerAdvanced().sample(model, switch, 4, *settings, latent, start, end, switch)[0]

    staged = stage(stage(rig.latent, 0, 3, first=True), 3, 8, first=False)
    torch.testing.assert_close(
        staged["samples"], rig.sample_stock(4, model=model)["samples"], atol=1e-3, rtol=0
    )


@pytest.mark.parametrize("scheduler", ["normal", "karras"])
@pytest.mark.parametrize("denoise", [0.3, 0.5, 0.6])
@pytest.mark.parametrize("painted", [{}, {"masks": torch.cat([LEFT, RIGHT])}], ids=["segmented", "painted"])
def test_a_second_pass_or_a_face_crop_gets_no_masks(rig, scheduler, denoise, painted):
    model = rig.control(**painted)
    crop = {"samples": rig.sample_stock(model=model)["samples"][..., :8, :12]}
    again = {"latent_image": crop, "denoise": denoise, "scheduler": scheduler}
    assert same(rig.sample_stock(model=model, **again), rig.sample_stock(**again))


def test_image_to_image_at_a_high_denoise_is_controlled(rig):
    given = {"latent_image": rig.sample_stock(), "denoise": 0.9}
    assert not same(
        rig.sample_stock(model=rig.control(segmenter=Halves(logit=2, lead=4)), **given),
        rig.sample_stock(**given),
    )


def test_a_noise_mask_keeps_the_rest_of_the_image_in_previews_and_in_the_result(rig):
    first = rig.sample_stock(1)
    (latent,) = stock.SetLatentNoiseMask().set_mask(first, RIGHT)
    segmenter = Halves(logit=2, lead=4)
    ranking = rig.but(ratio=2).score(0, latent_image=latent, segmenter=segmenter)[0]
    result = rig.sample(
        model=rig.control(segmenter=Halves(logit=2, lead=4)), latent_image=latent, ranking=ranking
    )[0]
    torch.testing.assert_close(result["samples"][..., :7], first["samples"][..., :7], atol=1e-4, rtol=0)
    for preview in segmenter.images[0]:
        torch.testing.assert_close(preview[:, :24], rig.decode(first)[0, :, :24], atol=0.02, rtol=0)


def test_an_odd_size_is_picked_and_controlled(rig):
    rig = rig.but(size=(520, 536), steps=2, ratio=2, cfg=1.0)
    model, calls = watch_attention(rig.control(method="paper", segmenter=Halves()))
    _, masks, _ = rig.sample(model=model, ranking=rig.score(0)[0])
    assert masks.shape == (2, 536, 520)
    assert_edited(
        calls[0],
        {0: paper_weights(77, grid=(34, 33), split=16)},
        pixels=in_columns((34, 33), [0, 14, 18, 32]),
    )


def test_a_run_too_short_to_segment_says_so(rig):
    rig = rig.but(steps=1)
    latent, _, report = rig.sample(model=rig.control())
    assert same(latent, rig.sample_stock())
    assert "before there was an image to segment" in report
