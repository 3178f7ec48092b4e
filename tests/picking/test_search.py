"""The search, on the miniature."""

import comfy.hooks
import comfy.utils
import pytest
import torch
from comfy_extras.nodes_hooks import SetClipHooks

from pico.nodes.host.text.conditioning import with_text
from pico.nodes.pick_noise import PickNoise
from pico.tests.spies import Halves, Meddling, Spot, same, watch_attention, watch_noise


@pytest.mark.parametrize("size", [(128, 128), (72, 72), (520, 56)])
def test_the_winning_seed_gives_the_scored_noise_in_the_stock_sampler(rig, size):
    model, noises = watch_noise(rig.model)
    rig = rig.but(model=model, size=size, ratio=7, steps=1)
    _, noise, seed, _, _ = rig.score(3, stop_early=False, segmenter=Halves())
    rig.sample_stock(seed)
    *scored, stock = noises
    assert len(scored) == 7
    assert sum(torch.equal(stock, each) for each in scored) == 1
    assert torch.equal(noise.generate_noise(rig.latent)[0], stock)


def test_a_seeds_score_does_not_depend_on_the_others(rig):
    def line(ratio):
        return next(
            row for row in rig.but(ratio=ratio).score(3, stop_early=False)[4].splitlines() if "seed 3:" in row
        )

    assert line(1).split(".", 1)[1] == line(7).split(".", 1)[1]


def test_the_n_best_are_rendered_in_order(rig):
    rig = rig.but(ratio=2)
    ranking = rig.score(1, images=3)[0]
    samples = rig.sample(ranking=ranking)[0]["samples"]
    assert len(ranking.seeds) == 6
    assert torch.equal(samples, torch.cat([rig.sample_stock(seed)["samples"] for seed in ranking.seeds[:3]]))


def test_a_batch_takes_one_ranked_seed_an_image(rig):
    latent = {"samples": torch.zeros(2, 4, 16, 16)}
    ranking = rig.but(ratio=3).score(1, latent_image=latent)[0]
    alone = [PickNoise.execute(ranking, rank)[0].generate_noise(rig.latent) for rank in (1, 2)]
    assert torch.equal(PickNoise.execute(ranking, 1)[0].generate_noise(latent), torch.cat(alone))


@pytest.mark.parametrize(
    ("inputs", "evaluations"),
    [
        ({}, 8),
        ({"cfg": 1.0}, 4),
        ({"preview_steps": 6}, 12),
        ({"method": "paper"}, 3 * 5 * 2),
        ({"method": "paper", "score": "ITM only"}, 5 * 2),
    ],
)
def test_the_reports_give_the_cost(rig, inputs, evaluations):
    ranking, _, _, _, report = rig.but(ratio=2).score(0, stop_early=False, segmenter=Halves(), **inputs)
    assert f"took {2 * evaluations} model evaluations" in report
    assert f"Cost: {1 + 2 * evaluations / 16:.2f}×" in rig.sample(ranking=ranking)[2]


def test_the_papers_preview_is_the_stock_five_step_ddim_image(rig):
    segmenter = Halves()
    rig.but(ratio=1).score(4, method="paper", segmenter=segmenter)
    ddim = rig.but(steps=5, sampler_name="ddim", scheduler="ddim_uniform")
    for seen, text in zip(segmenter.images, [rig.prompt, "red circle", "blue square"], strict=True):
        expected = rig.decode(ddim.sample_stock(4, positive=rig.encode(text)))
        torch.testing.assert_close(seen, expected, atol=1e-3, rtol=0)


def test_previews_of_image_to_image_start_where_the_sampler_does(rig):
    model, calls = watch_attention(rig.model)
    given = {"model": model, "latent_image": rig.sample_stock(), "denoise": 0.8}
    rig.but(ratio=1).score(4, segmenter=Halves(), **given)
    rig.sample_stock(4, **given)
    torch.testing.assert_close(calls[0]["x"][0], calls[-rig.steps]["x"][0], atol=0.01, rtol=0)


def test_the_search_has_one_progress_bar_that_ends_full(rig, monkeypatch):
    shown = []
    monkeypatch.setattr(
        comfy.utils, "PROGRESS_BAR_HOOK", lambda value, total, *_, **__: shown.append((value, total))
    )
    rig.but(ratio=7).score(0)
    assert shown == sorted(shown)
    assert {total for _, total in shown} == {shown[-1][0]}


def test_noise_picked_for_another_size_is_refused(rig):
    with pytest.raises(ValueError, match=r"picked for a latent of shape \(4, 16, 16\).*\(4, 16, 8\)"):
        rig.but(size=(64, 128)).sample(ranking=rig.but(ratio=1).score(0)[0])


def test_a_rank_past_the_end_is_refused(rig):
    with pytest.raises(ValueError, match="the ranking holds 2 seeds"):
        PickNoise.execute(rig.but(ratio=2).score(0)[0], 3)


@pytest.mark.parametrize("sampler", ["euler", "euler_ancestral", "dpmpp_2m_sde"])
def test_a_preview_takes_the_path_of_the_users_own_sampler(rig, sampler):
    """With a call at every step, its last prediction is the render's own."""
    rig, segmenter = rig.but(sampler_name=sampler, ratio=1, steps=6), Halves()
    rig.score(3, preview_steps=6, segmenter=segmenter)
    own, other = ((segmenter.images[0] - rig.decode(rig.sample_stock(seed))).abs().mean() for seed in (3, 4))
    assert own < other / 10


def test_the_users_seed_goes_first_and_a_pass_ends_the_search(rig):
    ranking, _, seed, _, report = rig.but(prompt="a circle").score(5, segmenter=Halves())
    assert (seed, ranking.evaluations, len(ranking.seeds)) == (5, 8, 11)
    assert "Previewed 1 of 11" in report


@pytest.mark.parametrize("inputs", [{"stop_early": False}, {"downstream_ranks": True}])
def test_a_full_sheet_or_a_later_rank_previews_every_seed(rig, inputs):
    assert "Previewed 3 of 3" in rig.but(prompt="a circle", ratio=3).score(5, segmenter=Halves(), **inputs)[4]


@pytest.mark.parametrize("steps", [4, 8])
def test_a_short_run_that_never_passes_is_searched_for_two_renders_at_most(rig, steps):
    rig = rig.but(prompt="three circles", steps=steps, cfg=1.0)
    ranking = rig.score(0, segmenter=Spot())[0]
    assert not any(entry.passed for entry in ranking.entries)
    assert steps < ranking.evaluations <= 2 * steps


def test_a_word_that_the_segmenter_does_not_know_fails_no_seed(rig):
    report = rig.but(prompt="a circle and a square").score(
        0, segmenter=Halves(logit=2, lead=6, noun="circle")
    )[4]
    assert "Previewed 1 of 11" in report
    assert "even alone: square" in report


@pytest.mark.parametrize(("wanted", "batch", "rendered"), [(5, 4, 5), (1, 12, 12), (2, 2, 2)])
def test_a_batch_has_candidates_for_each_image_and_gives_as_many_as_asked(rig, wanted, batch, rendered):
    rig, latent = rig.but(prompt="a circle", steps=2, ratio=2), {"samples": torch.zeros(batch, 4, 8, 8)}
    ranking = rig.score(0, images=wanted, latent_image=latent, segmenter=Halves())[0]
    assert len(ranking.seeds) == 2 * rendered
    assert len(rig.sample(ranking=ranking, latent_image=latent)[0]["samples"]) == rendered


def test_each_image_of_a_batch_is_its_seeds_own_under_an_ancestral_sampler(rig):
    rig, latent = rig.but(sampler_name="euler_ancestral", ratio=1), {"samples": torch.zeros(2, 4, 16, 16)}
    ranking = rig.score(0, latent_image=latent)[0]
    alone = torch.cat([rig.sample_stock(seed)["samples"] for seed in ranking.seeds])
    assert torch.equal(rig.sample(ranking=ranking, latent_image=latent)[0]["samples"], alone)


def test_an_unknown_sampler_is_told_before_any_preview(rig, caplog):
    segmenter = Meddling(rig.segmenter, lambda: told.append("sampler is not known" in caplog.text))
    told = []
    assert (
        "sampler is not known"
        in rig.but(ratio=1).score(0, segmenter=segmenter, downstream_sampler_name=None)[4]
    )
    assert told[0]


def test_the_control_trusts_only_a_preview_of_the_very_run(rig):
    rig = rig.but(prompt="a circle and a square")
    ranking, _, seed, _, _ = rig.score(0, segmenter=Halves())
    trusting, alone = (
        rig.control(segmenter=Halves(logit=2, lead=4), ranking=given) for given in (ranking, None)
    )
    assert same(rig.sample_stock(seed, model=trusting), rig.sample_stock(seed))
    assert "No control was needed" in rig.sample(model=trusting, ranking=ranking)[2]
    changes = [
        *(
            {"seed": seed + 1},
            {"sampler_name": "euler_ancestral"},
            {"cfg": 3.0},
            {"denoise": 0.8},
            {"steps": 9},
        ),
        {"latent_image": {"samples": torch.zeros(1, 4, 8, 8)}},
        {"latent_image": rig.latent | {"batch_index": [1]}},  # the same seed, and another noise
    ]
    for given in ({"seed": seed} | change for change in changes):
        assert same(rig.sample_stock(model=trusting, **given), rig.sample_stock(model=alone, **given))
        assert not same(rig.sample_stock(model=trusting, **given), rig.sample_stock(**given))
    assert "may differ from its preview" in rig.sample(ranking=ranking, cfg=3.0)[2]


def test_another_text_keeps_each_entrys_own_range_under_a_scheduled_clip(rig):
    hooks = comfy.hooks.create_hook_lora({}, 1.0, 1.0)
    keyframes = comfy.hooks.HookKeyframeGroup()
    for start, strength in [(0.0, 1.0), (0.5, 0.0)]:
        keyframes.add(comfy.hooks.HookKeyframe(strength, start))
    hooks.set_keyframes_on_hooks(keyframes)
    (clip,) = SetClipHooks().apply_hooks(rig.clip, schedule_clip=True, apply_to_conds=True, hooks=hooks)
    positive = rig.but(clip=clip).positive
    assert [each["clip_start_percent"] for _, each in with_text(positive, "a cross", clip)] == [0, 0.5]


def test_a_chosen_seed_is_rendered_as_previewed_even_if_that_failed(rig):
    rig = rig.but(prompt="a circle and a square", segmenter=Halves(logit=2, lead=4))
    ranking = rig.score(0, chosen_seed="7")[0]
    assert same(rig.sample(model=rig.control(ranking=ranking), ranking=ranking)[0], rig.sample_stock(7))
