"""Which rows, tokens and pixels the control edits inside the real UNet, against an explicit softmax."""

import nodes as stock
import pytest
from comfy_extras.nodes_custom_sampler import (
    BasicScheduler,
    DualCFGGuider,
    KSamplerSelect,
    SamplerCustomAdvanced,
)
from comfy_extras.nodes_custom_sampler import Noise_RandomNoise as RandomNoise

from pico.tests.control.edits import assert_edited, paper_weights
from pico.tests.reference import explicit_attention
from pico.tests.spies import Halves, watch_attention

LONG = "dull, " * 50  # two chunks


@pytest.fixture
def paper(rig):
    return watch_attention(rig.control(method="paper", segmenter=Halves()))


@pytest.mark.parametrize("cfg", [1.0, 3.0])
def test_only_the_positive_is_edited(rig, paper, cfg):
    model, calls = paper
    rig.sample_stock(model=model, cfg=cfg)
    assert_edited(calls[0], {0: paper_weights(77)})


def test_the_negative_is_left_alone_even_when_it_is_the_same_prompt(rig, paper):
    model, calls = paper
    rig.sample_stock(model=model, negative=rig.positive)
    assert_edited(calls[0], {0: paper_weights(77)})


def test_a_long_negative_repeats_the_prompt_and_each_copy_is_edited(rig, paper):
    model, calls = paper
    rig.sample_stock(model=model, negative=rig.encode(LONG))
    assert_edited(calls[0], {0: paper_weights(154, starts=(0, 77))})


def test_a_concept_after_token_75_is_edited(rig):
    rig = rig.but(prompt="very " * 75 + "a red circle and a blue square")
    model, calls = watch_attention(rig.control(method="paper", segmenter=Halves()))
    rig.sample_stock(model=model)
    weights = paper_weights(154, starts=(77,))
    weights[:, 1:76] = 0
    assert_edited(calls[0], {0: weights})


def test_concat_shifts_the_edit(rig, paper):
    model, calls = paper
    (positive,) = stock.ConditioningConcat().concat(rig.encode("dull"), rig.positive)
    rig.sample_stock(model=model, positive=positive)
    assert_edited(calls[0], {0: paper_weights(154, starts=(77,))})


def test_combine_leaves_the_other_prompt_alone(rig, paper):
    model, calls = paper
    rig.sample_stock(model=model, positive=rig.positive + rig.encode("dull"), cfg=1.0)
    assert_edited(calls[0] | {"chunks": ["dull", "ours"]}, {"ours": paper_weights(77)})


def test_an_area_gets_its_own_part_of_the_masks(rig, paper):
    model, calls = paper
    (positive,) = stock.ConditioningSetArea().append(rig.positive, width=96, height=64, x=32, y=8, strength=1)
    rig.sample_stock(model=model, positive=positive)
    assert_edited(calls[0], {0: paper_weights(77, grid=(4, 6), split=2)})


def test_the_grid_of_an_odd_size_is_not_guessed(rig, paper):
    model, calls = paper
    rig.but(size=(192, 72)).sample_stock(model=model)
    assert_edited(calls[0], {0: paper_weights(77, grid=(5, 12), split=6)})


def test_dual_cfg_has_the_positive_in_its_last_slot(rig, paper):
    model, calls = paper
    guider = DualCFGGuider.execute(
        model, rig.positive, rig.encode("dull"), rig.negative, 3.0, 2.0, "regular"
    )[0]
    sigmas = BasicScheduler.execute(model, "normal", 4, 1.0)[0]
    SamplerCustomAdvanced.execute(
        RandomNoise(0), guider, KSamplerSelect.execute("euler")[0], sigmas, rig.latent
    )
    assert_edited(calls[0], {2: paper_weights(77)})


@pytest.mark.parametrize("ours_first", [True, False])
@pytest.mark.parametrize("index", [0, None], ids=["three-part key", "two-part key"])
def test_another_patch_in_the_same_slot_keeps_its_term(rig, ours_first, index):
    def theirs(model):
        model = model.clone()
        model.set_model_attn2_replace(
            lambda q, k, v, options: explicit_attention(q, k, v, options["n_heads"]) + 0.25, "input", 3, index
        )
        return model

    def ours(model):
        return rig.control(model=model, method="paper", segmenter=Halves())

    model, calls = watch_attention(theirs(ours(rig.model)) if ours_first else ours(theirs(rig.model)))
    rig.sample_stock(model=model)
    assert_edited(calls[0], {0: paper_weights(77)}, extra=0.25)


@pytest.mark.parametrize(("start", "end", "steps"), [(0, 0.5, range(25)), (0.24, 0.74, range(12, 37))])
def test_the_window_counts_the_papers_steps(rig, start, end, steps):
    segmenter = Halves()
    control = rig.control(method="paper", segmenter=segmenter, start_percent=start, end_percent=end)
    model, calls = watch_attention(control)
    rig.sample_stock(model=model, steps=50, sampler_name="ddim", scheduler="ddim_uniform", cfg=1.0)
    assert len(segmenter.images) == 25
    for step, call in enumerate(calls):
        assert_edited(call, {0: paper_weights(77)} if step in steps else {})


def test_a_patch_that_reshapes_attention_is_named(rig, paper):
    model, _ = paper
    model.set_model_attn2_patch(lambda q, k, v, options: (q, k[:, ::2], v[:, ::2]))
    with pytest.raises(ValueError, match="another patch has reshaped cross-attention"):
        rig.sample_stock(model=model)
