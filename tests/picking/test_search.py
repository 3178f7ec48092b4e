"""The search, on the miniature."""

import comfy.model_management
import comfy.utils
import pytest
import torch
from comfy.patcher_extension import WrappersMP

from pico.nodes.pick_noise import PickNoise
from pico.tests.spies import Halves, same, watch_attention, watch_noise


@pytest.mark.parametrize("size", [(128, 128), (72, 72), (520, 56)])
def test_the_winning_seed_gives_the_scored_noise_in_the_stock_sampler(rig, size):
    model, noises = watch_noise(rig.model)
    rig = rig.but(model=model, size=size, ratio=7, steps=1)
    _, noise, seed, _, _ = rig.score(3)
    rig.sample_stock(seed)
    *scored, stock = noises
    assert len(scored) == 7
    assert sum(torch.equal(stock, each) for each in scored) == 1
    assert torch.equal(noise.generate_noise(rig.latent)[0], stock)


def test_a_seeds_score_does_not_depend_on_its_batch(rig):
    def line(ratio):
        return next(row for row in rig.but(ratio=ratio).score(3)[4].splitlines() if "seed 3:" in row)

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
        ({}, 4),
        ({"cfg": 1.0}, 3),
        ({"preview_steps": 6}, 12),
        ({"method": "paper"}, 3 * 5 * 2),
        ({"method": "paper", "score": "ITM only"}, 5 * 2),
    ],
)
def test_the_reports_give_the_cost(rig, inputs, evaluations):
    ranking, _, _, _, report = rig.but(ratio=2).score(0, **inputs)
    assert f"in {2 * evaluations} model evaluations" in report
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
    rig.but(ratio=1).score(4, **given)
    rig.sample_stock(4, scheduler="simple", **given)
    torch.testing.assert_close(calls[0]["x"][0], calls[3]["x"][0], atol=0.01, rtol=0)


def test_the_search_has_one_progress_bar_that_ends_full(rig, monkeypatch):
    shown = []
    monkeypatch.setattr(
        comfy.utils, "PROGRESS_BAR_HOOK", lambda value, total, *_, **__: shown.append((value, total))
    )
    rig.but(ratio=7).score(0)
    assert shown == sorted(shown)
    assert {total for _, total in shown} == {shown[-1][0]}


def test_running_out_of_memory_shrinks_the_batch_and_keeps_the_ranking(rig):
    def at_most(rows):
        def limited(executor, x, *args, **kwargs):
            if len(x) > rows:
                raise comfy.model_management.OOM_EXCEPTION("out of memory")
            return executor(x, *args, **kwargs)

        model = rig.model.clone()
        model.add_wrapper(WrappersMP.APPLY_MODEL, limited)
        return model

    assert rig.score(1, model=at_most(2))[0].seeds == rig.score(1)[0].seeds
    with pytest.raises(comfy.model_management.OOM_EXCEPTION):
        rig.score(1, model=at_most(0))


def test_noise_picked_for_another_size_is_refused(rig):
    with pytest.raises(ValueError, match=r"picked for a latent of shape \(4, 16, 16\).*\(4, 16, 8\)"):
        rig.but(size=(64, 128)).sample(ranking=rig.but(ratio=1).score(0)[0])


def test_a_rank_past_the_end_is_refused(rig):
    with pytest.raises(ValueError, match="the ranking holds 2 seeds"):
        PickNoise.execute(rig.but(ratio=2).score(0)[0], 3)


def test_the_control_eases_off_only_for_a_run_that_a_good_preview_foretells(rig):
    ranking, _, seed, _, _ = rig.but(ratio=2).score(0, segmenter=Halves())
    eased, full = (rig.control(segmenter=Halves(logit=2), ranking=given) for given in (ranking, None))
    assert same(rig.sample_stock(seed, model=eased), rig.sample_stock(seed))
    assert "reduced to 0.00" in rig.sample(model=eased, ranking=ranking)[2]
    small = {"samples": torch.zeros(1, 4, 8, 8)}
    for change in ({"seed": seed + 1}, {"sampler_name": "euler_ancestral"}, {"latent_image": small}):
        given = {"seed": seed} | change
        assert same(rig.sample_stock(model=eased, **given), rig.sample_stock(model=full, **given))
