"""PiCo Auto between stock nodes, on the miniature."""

import gc

import comfy.model_management as memory
import nodes as stock
import pytest
import torch
from comfy.patcher_extension import WrappersMP
from comfy_extras import nodes_custom_sampler as custom
from node_helpers import conditioning_set_values

from pico.nodes.host.run_log import LOG_KEY, RunLog
from pico.nodes.host.sampling.cost import EvaluationCounter
from pico.nodes.host.sampling.job import EXTRA_RUN
from pico.pico_core.report import as_text
from pico.tests.compat.parts import PATCHES, RIGHT, with_controlnet
from pico.tests.spies import Meddling, Spot, same
from pico.tools.evaluation.degraded import FAULTS
from pico.tools.evaluation.geneval import Requirement
from pico.tools.miniature.judge import judge

HARD = "a green circle and a blue square"
WANTED = [Requirement("circle", colour="green"), Requirement("square", colour="blue")]


@pytest.fixture(scope="module")
def rig(rig):
    return rig.but(prompt=HARD, steps=16)


@pytest.fixture(scope="module")
@torch.inference_mode()
def seeds(rig):
    """A seed whose plain image is wrong, and one whose is right."""
    found = {}
    for seed in range(40):
        found.setdefault(judge(rig.decode(rig.sample_stock(seed))[0], WANTED), seed)
        if len(found) == 2:
            return found[False], found[True]
    raise AssertionError(found)


def watched(rig, **inputs):
    """The rig with PiCo Auto after its loader, and the log that a panel would show."""
    rig, log = rig.with_auto(**inputs), RunLog()
    rig.model.model_options[LOG_KEY] = log
    return rig, log


def run(rig, seed, auto=None, **sampler):
    rig, log = watched(rig, **auto or {})
    return rig.sample_stock(seed, **{"positive": rig.encode(rig.prompt)} | sampler), as_text(log.lines)


def counted(rig):
    model, counter = rig.model.clone(), EvaluationCounter()
    model.add_wrapper(WrappersMP.APPLY_MODEL, counter)
    return rig.but(model=model), counter


def test_a_right_image_is_the_stock_latent_at_no_further_evaluation(rig, seeds):
    with_counter, counter = counted(rig)
    latent, report = run(with_counter, seeds[1])
    assert same(latent, rig.sample_stock(seeds[1]))
    assert counter.evaluations == 2 * rig.steps
    assert report.startswith("Passed: 4 right.")


def test_a_wrong_image_is_mended_the_same_way_each_time(rig, seeds):
    latent, report = run(rig, seeds[0])
    assert judge(rig.decode(latent)[0], WANTED)
    assert (latent["samples"] == rig.sample_stock(seeds[0])["samples"]).float().mean() > 0.5
    assert "Before: " in report
    assert "Done: " in report
    assert same(run(rig, seeds[0])[0], latent)


@pytest.mark.parametrize("sampler", ["euler", "heun", "dpm_adaptive"])
@pytest.mark.parametrize("max_cost", [1.0, 1.75, 5.0])
def test_no_run_exceeds_its_budget_and_a_fix_that_is_no_better_is_dropped(rig, sampler, max_cost):
    rig, counter = counted(
        rig.but(prompt="three circles", sampler_name=sampler, steps=6, size=(64, 64), segmenter=Spot())
    )
    if sampler == "dpm_adaptive":
        rig = rig.but(cfg=1.0)
    plain, evaluations = rig.sample_stock(), counter.evaluations
    latent, report = run(rig, 0, {"max_cost": max_cost})
    assert counter.evaluations - evaluations <= max_cost * evaluations
    assert same(latent, plain)
    assert report.startswith("Failed")
    assert max_cost > 1 or "raise max_cost" in report


@pytest.mark.parametrize("allowed", [True, False])
def test_the_other_stages_follow_repair_and_the_seed_is_left_only_if_allowed(rig, allowed):
    rig = rig.but(prompt="three circles", steps=4, size=(64, 64), segmenter=Spot())
    _, report = run(rig, 0, {"max_cost": 20, "allow_new_seed": allowed})
    assert "Attention control was tried" in report
    assert ("Another seed" in report) == allowed


@pytest.mark.parametrize("fault", ["blind", "timid", "eager"])
def test_a_segmenter_that_cannot_see_changes_nothing(rig, seeds, fault):
    latent, report = run(rig.but(segmenter=FAULTS[fault](rig.segmenter)), seeds[1])
    assert same(latent, rig.sample_stock(seeds[1]))
    assert report.startswith("Nothing could be checked")


def test_each_image_of_a_batch_is_treated_by_itself(rig):
    batch = {"latent_image": {"samples": torch.zeros(4, 4, 16, 16)}}
    plain, (latent, report) = rig.sample_stock(2, **batch), run(rig, 2, **batch)
    before, after = ([judge(image, WANTED) for image in rig.decode(each)] for each in (plain, latent))
    assert sum(after) > sum(before)
    assert all(latent["samples"][row].equal(plain["samples"][row]) for row in range(4) if before[row])
    assert "Image 4. " in report


def test_a_noise_mask_is_respected(rig):
    (start,) = stock.SetLatentNoiseMask().set_mask(rig.but(prompt="a red circle").sample_stock(1), RIGHT)
    latent, report = run(rig.but(prompt="four squares"), 0, latent_image=start)
    assert "Done: " in report
    torch.testing.assert_close(latent["samples"][..., :7], start["samples"][..., :7], atol=1e-4, rtol=0)


def test_loras_and_controlnets_apply_to_every_fix(rig, seeds):
    key, calls = "diffusion_model.out.2.weight", []
    original = rig.model.model_state_dict()[key].clone()

    def record(executor, x, t, concat, context, control, *rest, **more):
        calls.append(control is not None and not executor.class_obj.state_dict()[key].equal(original))
        return executor(x, t, concat, context, control, *rest, **more)

    rig, _ = watched(rig.but(prompt="a yellow circle and four squares"))
    model = PATCHES["LoRA stack"](rig.model)
    model.add_wrapper(WrappersMP.APPLY_MODEL, record)
    positive, negative = with_controlnet(rig, rig.encode(rig.prompt), torch.ones(2, 64, 64, 3))
    memory.unload_all_models()
    rig.sample_stock(seeds[0], model=model, positive=positive, negative=negative)
    memory.unload_all_models()
    assert len(calls) > rig.steps
    assert all(calls)


def test_sampler_custom_advanced_gives_the_mended_image_on_both_outputs(rig, seeds):
    auto, _ = watched(rig)
    guider = custom.CFGGuider.execute(auto.model, auto.encode(HARD), rig.negative, rig.cfg)[0]
    sampler, sigmas = (
        custom.KSamplerSelect.execute("euler")[0],
        custom.BasicScheduler.execute(rig.model, "normal", rig.steps, 1.0)[0],
    )
    output, denoised = custom.SamplerCustomAdvanced.execute(
        custom.RandomNoise.execute(seeds[0])[0], guider, sampler, sigmas, rig.latent
    )
    assert same(output, run(rig, seeds[0])[0])
    torch.testing.assert_close(denoised["samples"], output["samples"])


def test_of_two_stages_the_last_is_checked_and_mended(rig, seeds):
    auto, log = watched(rig)

    def stage(latent, start, end, switch):
        settings = (rig.steps, rig.cfg, "euler", "normal", auto.encode(HARD), rig.negative)
        return stock.KSamplerAdvanced().sample(
            auto.model, switch, seeds[0], *settings, latent, start, end, switch
        )[0]

    first = stage(rig.latent, 0, 10, "enable")
    assert "leaves noise for a later sampler" in as_text(log.lines)
    last = stage(first, 10, rig.steps, "disable")
    assert "Done: " in as_text(log.lines)
    assert not torch.allclose(last["samples"], rig.sample_stock(seeds[0])["samples"], atol=0.1)


def test_when_it_cannot_act_it_says_why_and_changes_nothing(rig, seeds):
    cases = {
        "no prompt reached": {"positive": rig.encode("a white arrow, a cross")},
        "hires pass": {"latent_image": rig.sample_stock(seeds[0]), "denoise": 0.4},
        "an instruction to edit": {
            "positive": conditioning_set_values(
                rig.with_auto().encode("remove the circle"), {"reference_latents": []}
            )
        },
        "no visible thing": {"positive": rig.with_auto().encode("masterpiece")},
    }
    for reason, given in cases.items():
        latent, report = run(rig, seeds[0], **given)
        assert reason in report
        assert same(latent, rig.sample_stock(seeds[0], **given))


def during_a_fix(rig, happening):
    model = rig.model.clone()

    def meddle(executor, *args, **kwargs):
        if executor.class_obj.model_options.get(EXTRA_RUN):
            happening()
        return executor(*args, **kwargs)

    model.add_wrapper(WrappersMP.OUTER_SAMPLE, meddle)
    return rig.but(model=model)


def test_if_a_fix_or_the_check_fails_the_user_gets_their_own_image(rig, seeds):
    def out_of_memory():
        raise memory.OOM_EXCEPTION("out of memory")

    for broken in (
        during_a_fix(rig, out_of_memory),
        rig.but(segmenter=Meddling(rig.segmenter, out_of_memory)),
    ):
        latent, report = run(broken, seeds[0])
        assert same(latent, rig.sample_stock(seeds[0]))
        assert "ran out of memory" in report


def test_cancel_stops_a_fix(rig, seeds):
    with pytest.raises(memory.InterruptProcessingException):
        run(during_a_fix(rig, memory.interrupt_current_processing), seeds[0])


def test_it_shows_the_role_warning(rig):
    assert "reversed" in run(rig.but(prompt="a horse riding a man", steps=2), 0, {"max_cost": 1})[1]


def test_fifty_runs_leave_no_state_behind(rig):
    rig = rig.but(size=(64, 64), steps=3, cfg=1.0).with_auto(max_cost=5)
    first = rig.sample_stock(0, positive=rig.encode(HARD))

    def tensors_after(runs):
        for seed in range(runs):
            rig.sample_stock(seed, positive=rig.encode(HARD))
        gc.collect()
        return sum(type(thing) is torch.Tensor for thing in gc.get_objects())

    assert tensors_after(2) >= tensors_after(50)
    assert same(rig.sample_stock(0, positive=rig.encode(HARD)), first)
