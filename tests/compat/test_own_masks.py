"""The user's own masks, in place of the segmenter's."""

import pytest
import torch

from pico.tests.compat.parts import LEFT, RIGHT
from pico.tests.control.test_unet_edit import assert_edited
from pico.tests.spies import Halves, same, watch_attention

BOTH = torch.cat([LEFT, RIGHT])


def test_they_act_from_the_first_step_and_are_never_updated(rig):
    model, calls = watch_attention(rig.control(masks=BOTH, segmenter=Halves()))
    _, _, report = rig.sample(model=model)
    weights = torch.ones(8, 8, 77)
    weights[..., [2, 3, 6, 7]] = 0
    weights[:, :4, 2:4] = weights[:, 4:, 6:8] = 2
    assert_edited(calls[-rig.steps], {0: weights.flatten(0, 1)})
    assert "Masks updated 0 times" in report
    assert "then placed: red circle, blue square" in report


@pytest.mark.parametrize("method", ["balanced", "paper"])
def test_one_concept_is_painted_and_the_other_is_segmented(rig, method):
    top = LEFT.mT
    _, masks, report = rig.sample(
        model=rig.control(masks=top, masks_for="square", segmenter=Halves(), method=method)
    )
    assert masks[0, 120, [8, 120]].round().tolist() == [1, 0]
    assert masks[1, [8, 120], 120].round().tolist() == [1, 0]
    assert "Right: circle found" in report


@pytest.mark.parametrize("names", ["square, circle", " Blue_Square ;\r\nthe RED,"])
def test_names_say_whose_they_are(rig, names):
    named = rig.control(masks=BOTH.flip(0), masks_for=names)
    assert same(rig.sample_stock(model=named), rig.sample_stock(model=rig.control(masks=BOTH)))


def test_a_mask_of_another_size_is_stretched_as_the_host_stretches_masks(rig):
    wide = BOTH.repeat_interleave(5, dim=-1)
    assert same(
        rig.sample_stock(model=rig.control(masks=wide)), rig.sample_stock(model=rig.control(masks=BOTH))
    )


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"masks": LEFT, "masks_for": "dog"}, "'dog' in masks_for fits 0 concepts"),
        ({"masks": BOTH, "masks_for": "circle"}, "2 masks for these concepts: red circle"),
        ({"masks": BOTH, "masks_for": "circle, red"}, "Give each one mask"),
        ({"masks": BOTH.repeat(2, 1, 1)}, "4 masks"),
        ({"masks": torch.zeros(1, 64, 64)}, "'red circle' is empty"),
        ({"masks_for": "circle"}, "no masks are connected"),
    ],
)
def test_a_mismatch_is_named_before_sampling(rig, inputs, message):
    with pytest.raises(ValueError, match=message):
        rig.control(**inputs)


def test_two_things_with_one_noun_keep_their_own_tokens_and_places(rig):
    rig = rig.but(prompt="a red circle and a blue circle")
    assert rig.concepts.tokens.concepts == ((2, 3), (6, 7))
    _, masks, report = rig.sample(model=rig.control(masks=BOTH))
    assert not (masks.round().prod(dim=0)).any()
    assert "overlap" not in report
    with pytest.raises(ValueError, match="fits 2 concepts"):
        rig.control(masks=LEFT, masks_for="circle")
