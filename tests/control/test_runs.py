"""The control through whole runs."""

import comfy.model_management
import comfy.samplers
import nodes as stock
import pytest
import torch

from pico.nodes.check import Check
from pico.tests.spies import Halves, Meddling, same, watch_attention
from pico.tools.evaluation.geneval import Requirement
from pico.tools.miniature.judge import judge

METHODS = ["balanced", "paper"]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("sampler", ["euler", "euler_ancestral", "dpmpp_2m_sde", "heun"])
def test_zero_strength_gives_exactly_the_stock_latent(rig, method, sampler):
    rig = rig.but(sampler_name=sampler)
    plain = rig.sample_stock(5)
    latent, masks, report = rig.sample(5, model=rig.control(method=method, strength=0))
    assert same(latent, plain)
    assert latent.keys() == plain.keys()
    assert not masks.any()
    assert "strength is 0" in report


@pytest.mark.parametrize("method", METHODS)
def test_the_patched_model_acts_alike_in_either_sampler_node(rig, method):
    model = rig.control(method=method, validation=False)  # It can discard every mask of a short run.
    assert same(rig.sample(5, model=model)[0], rig.sample_stock(5, model=model))
    assert not same(rig.sample_stock(5, model=model), rig.sample_stock(5))


@pytest.mark.parametrize("sampler", comfy.samplers.KSampler.SAMPLERS)
def test_every_stock_sampler_is_controlled(rig, sampler):
    rig = rig.but(sampler_name=sampler, steps=6)
    latent, masks, _ = rig.sample(model=rig.control(segmenter=Halves(logit=2, lead=4)))
    assert latent["samples"].isfinite().all()
    assert masks.any()
    assert not same(latent, rig.sample_stock())


def test_a_prompt_without_concepts_samples_as_stock_and_says_why(rig):
    rig = rig.but(prompt="masterpiece, best quality")
    ranking, _, seed, _, search_report = rig.score(9)
    latent, _, report = rig.sample(model=rig.control(), ranking=ranking)
    assert seed == 9
    assert same(latent, rig.sample_stock(9))
    assert "no concepts" in search_report
    assert "no concepts" in report


@pytest.mark.parametrize("change", ["another prompt", "average", "zero out"])
def test_another_prompt_is_not_controlled_and_the_user_is_told(rig, change, caplog):
    other = rig.encode("a green cross")
    positive = {
        "another prompt": other,
        "average": stock.ConditioningAverage().addWeighted(rig.positive, other, 0.5)[0],
        "zero out": stock.ConditioningZeroOut().zero_out(rig.positive)[0],
    }[change]
    latent, _, report = rig.sample(model=rig.control(), positive=positive)
    assert same(latent, rig.sample_stock(positive=positive))
    assert "not the parsed one" in report
    assert "not the parsed one" in caplog.text


def test_a_low_denoise_pass_is_left_alone(rig):
    model = rig.control()
    first = rig.sample_stock(model=model)
    latent, _, report = rig.sample(model=model, latent_image=first, denoise=0.4)
    assert same(latent, rig.sample_stock(latent_image=first, denoise=0.4))
    assert "refines an image" in report


@pytest.mark.parametrize("method", METHODS)
def test_each_image_of_a_batch_has_its_own_masks(rig, method):
    rig = rig.but(
        prompt="a red circle and a blue square and a green cross and a white arrow"
    )  # never all there
    model = rig.control(method=method)
    latent, masks, _ = rig.sample(3, model=model, latent_image={"samples": torch.zeros(2, 4, 16, 16)})
    assert masks.shape == (8, 128, 128)
    assert not torch.allclose(masks[:4], masks[4:], atol=0.1)
    for row in range(2):
        alone, alone_masks, _ = rig.sample(3, model=model, latent_image=rig.latent | {"batch_index": [row]})
        torch.testing.assert_close(latent["samples"][row], alone["samples"][0], atol=0.02, rtol=0)
        torch.testing.assert_close(masks[4 * row : 4 * row + 4], alone_masks, atol=0.05, rtol=0)


def test_the_paper_segments_the_noisy_latent_at_unit_variance(rig):
    segmenter = Halves()
    model, calls = watch_attention(rig.control(method="paper", segmenter=segmenter))
    rig.sample_stock(model=model, cfg=1.0)
    assert calls[0]["x"].std() == pytest.approx(1, abs=0.1)
    torch.testing.assert_close(segmenter.images[1], rig.vae.decode(calls[1]["x"]))


def test_no_state_outlives_a_run_even_a_cancelled_one(rig):
    segmenter = Meddling(rig.segmenter, lambda: None)
    model = rig.control(segmenter=segmenter)
    first = rig.sample_stock(1, model=model)
    rig.but(size=(64, 192)).sample_stock(2, model=model)
    segmenter.meddle = comfy.model_management.interrupt_current_processing
    with pytest.raises(comfy.model_management.InterruptProcessingException):
        rig.sample_stock(3, model=model)
    segmenter.meddle = lambda: None
    assert same(rig.sample_stock(1, model=model), first)


def test_a_lora_survives_the_unets_eviction_in_mid_run(rig):
    key = "diffusion_model.out.2.weight"
    with_lora = rig.model.clone()
    with_lora.add_patches({key: (0.3 * rig.model.model_state_dict()[key],)})
    undisturbed = rig.sample_stock(model=rig.control(model=with_lora))
    evicting = Meddling(rig.segmenter, comfy.model_management.unload_all_models)
    assert same(rig.sample_stock(model=rig.control(model=with_lora, segmenter=evicting)), undisturbed)
    assert not same(rig.sample_stock(model=rig.control()), undisturbed)


def test_the_given_model_is_not_changed(rig):
    plain = rig.sample_stock()
    rig.sample(model=rig.control())
    assert same(rig.sample_stock(), plain)


def test_a_second_control_replaces_the_first(rig):
    stacked = rig.control(model=rig.control(method="paper"))
    assert same(rig.sample_stock(model=stacked), rig.sample_stock(model=rig.control()))


def test_it_lets_go_and_stops_decoding_once_nothing_is_wrong(rig):
    rig, segmenter = rig.but(prompt="a circle and a square"), Halves()
    assert same(rig.sample_stock(model=rig.control(segmenter=segmenter)), rig.sample_stock())
    assert len(segmenter.images) == 1
    assert "on 0 of 8 steps" in rig.sample(model=rig.control(segmenter=segmenter))[2]


def test_the_report_is_a_check_of_the_finished_image(rig):
    """Even for a painted concept, whose mask says nothing of whether it was drawn."""
    for masks in (None, torch.ones(2, 8, 8)):
        latent, _, report = rig.sample(model=rig.control(masks=masks, segmenter=Halves(logit=2, lead=4)))
        assert Check.execute(rig.decode(latent), rig.concepts, None, Halves(logit=2, lead=4))[4] in report
        assert "Wrong: no blue square found." in report


@pytest.mark.parametrize("steps", [2, 3])
def test_a_schedule_that_starts_low_is_no_refining_pass(rig, steps):
    report = rig.but(steps=steps, scheduler="ddim_uniform").sample(model=rig.control())[2]
    assert "refines" not in report


def test_a_patch_that_halves_the_keys_is_refused_with_a_long_negative_too(rig):
    """NegPiP does. A negative of two chunks doubles the keys, which once hid that."""
    model = rig.control(method="paper", segmenter=Halves())
    model.set_model_attn2_patch(lambda q, k, v, options: (q, k[:, ::2], v[:, 1::2]))
    with pytest.raises(ValueError, match="NegPiP"):
        rig.sample_stock(model=model, negative=rig.encode("dull, " * 50))


def test_it_mends_wrong_colours_on_the_miniature(rig):
    rig = rig.but(prompt="a green circle and a blue square", steps=16)
    wanted = [Requirement("circle", colour="green"), Requirement("square", colour="blue")]

    def right(model):
        return sum(judge(rig.decode(rig.sample_stock(seed, model=model))[0], wanted) for seed in range(10))

    assert right(rig.control()) >= right(rig.model) + 2
