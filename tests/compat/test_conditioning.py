"""Conditioning nodes and guiders between the parser and the sampler."""

import nodes as stock
import pytest
import torch
from comfy_extras import nodes_custom_sampler as custom

from pico.tests.compat.parts import CONDITIONINGS
from pico.tests.control.edits import assert_edited, paper_weights
from pico.tests.spies import Halves, same, watch_attention


@pytest.mark.parametrize("name", CONDITIONINGS)
def test_the_prompt_is_found_and_nothing_else_changes(rig, name):
    given = CONDITIONINGS[name](rig)
    plain = rig.sample_stock(**given)
    idle = rig.control(segmenter=Halves(logit=2, lead=4), concept_mask=False, exclusive_mask=False)
    assert same(rig.sample_stock(model=idle, **given), plain)
    assert not same(rig.sample_stock(model=rig.control(segmenter=Halves(logit=2, lead=4)), **given), plain)
    assert "not the parsed one" not in rig.but(ratio=1).score(0, **given)[4]


def test_mask_bounds_get_their_own_part_of_the_masks(rig):
    model, calls = watch_attention(rig.control(method="paper", segmenter=Halves()))
    rig.sample_stock(model=model, cfg=1.0, **CONDITIONINGS["mask bounds"](rig))
    cropped = next(call for call in calls if call["x"].shape[-1] == 8)
    assert_edited(cropped, {0: paper_weights(77, grid=(8, 4), split=0)})


def test_a_prompt_that_starts_after_the_window_is_reported(rig):
    late = stock.ConditioningSetTimestepRange().set_range(rig.positive, 0.8, 1)[0] + rig.encode("dull")
    latent, _, report = rig.sample(model=rig.control(), positive=late)
    assert same(latent, rig.sample_stock(positive=late))
    assert "not active between" in report


def test_the_scorer_says_when_it_previews_another_prompt(rig):
    assert "not the parsed one" in rig.but(ratio=1).score(0, positive=rig.encode("a green cross"))[4]


@pytest.mark.parametrize("cfg", [1.0, 2.0], ids=["BasicGuider", "CFGGuider"])
def test_guiders_give_what_the_ksampler_gives(rig, cfg):
    model = rig.control(segmenter=Halves(logit=2, lead=4))
    _, noise, seed, _, _ = rig.but(ratio=2).score(0)
    if cfg == 1:
        guider = custom.BasicGuider.execute(model, rig.positive)[0]
    else:
        guider = custom.CFGGuider.execute(model, rig.positive, rig.negative, cfg)[0]
    sampler = custom.KSamplerSelect.execute("euler")[0]
    sigmas = custom.BasicScheduler.execute(model, "normal", rig.steps, 1.0)[0]
    latent = custom.SamplerCustomAdvanced.execute(noise, guider, sampler, sigmas, rig.latent)[0]
    assert torch.equal(latent["samples"], rig.sample_stock(seed, model=model, cfg=cfg)["samples"])
