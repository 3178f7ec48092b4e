"""PiCo Repair on painted scenes, judged by the miniature's judge."""

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn import functional

from pico.nodes.repair import Repair
from pico.pico_core.checking.check import check
from pico.pico_core.repair.pixels import filled
from pico.pico_core.repair.placement import best_place
from pico.pico_core.repair.plan import drafted
from pico.pico_core.segmenting.cutout import Cutout, resized
from pico.tests.scenes import scene
from pico.tools.benchmark.scripted import PROMPT, Script
from pico.tools.evaluation.geneval import Requirement
from pico.tools.miniature.judge import judge

PAIR = scene(left="red circle", right="blue square")


def repair(rig, image, prompt, seed=0):
    rig = rig.but(prompt=prompt, steps=20)
    settings = rig.steps, rig.cfg, rig.sampler_name, rig.scheduler
    return Repair.execute(
        image, rig.model, rig.vae, rig.positive, rig.negative, seed, *settings, rig.segmenter
    )


@pytest.mark.parametrize(
    ("image", "prompt", "deed", "wanted"),
    [
        (
            PAIR,
            "a red circle and a green triangle",
            "added the green triangle",
            [Requirement("triangle", colour="green")],
        ),
        (
            PAIR,
            "a red circle and a yellow square",
            "made the square yellow",
            [Requirement("square", colour="yellow")],
        ),
        (PAIR, "three circles", "added one of the circles", [Requirement("circle", 3, exact=True)]),
        (
            scene(left="red circle", right="red circle", below="red circle"),
            "two circles",
            "removed one of the circles",
            [Requirement("circle", 2, exact=True)],
        ),
        (
            PAIR,
            "a circle below a square",
            "moved the",
            [Requirement("circle", position=("below", 1)), Requirement("square")],
        ),
    ],
)
def test_each_kind_of_mistake_is_mended_and_the_rest_is_untouched(rig, image, prompt, deed, wanted):
    result, mask, report = repair(rig, image, prompt)
    assert not judge(image[0], wanted)
    assert judge(result[0], wanted)
    assert f"Done: {deed}" in report
    assert 0 < (mask > 0).float().mean() < 0.5
    assert result[mask == 0].equal(image[mask == 0])


def test_a_right_image_is_returned_as_it_is_and_each_of_a_batch_is_its_own(rig):
    batch = torch.cat([PAIR, scene(left="red circle", right="green square")])
    result, mask, report = repair(rig, batch, "a red circle and a blue square")
    assert result[0].equal(batch[0])
    assert mask.flatten(1).any(dim=1).tolist() == [False, True]
    assert "Image 1. Passed" in report
    assert repair(rig, batch, "a red circle and a blue square")[0].equal(result)


def test_an_odd_size_and_alpha_are_kept(rig):
    image = torch.cat([PAIR, torch.full((1, 128, 128, 1), 0.5)], dim=-1)[:, :125, :123]
    result, mask, _ = repair(rig, image, "a red circle and a yellow square")
    assert mask.any()
    assert result[..., 3].equal(image[..., 3])
    assert result[mask == 0].equal(image[mask == 0])


@pytest.mark.parametrize("turned", [False, True])
def test_a_hole_is_filled_along_the_pictures_edges_whichever_way_they_run(turned):
    stripes = (torch.arange(48) // 6 % 2).float()[:, None, None].expand(48, 48, 3)
    stripes, hole = stripes.transpose(0, 1) if turned else stripes, torch.zeros(48, 48, dtype=torch.bool)
    hole[13:35, 13:35] = True
    torch.testing.assert_close(
        filled(stripes.masked_fill(hole[..., None], 0.3), hole), stripes, atol=0.02, rtol=0
    )


@given(
    st.integers(4, 60), st.integers(4, 60), st.integers(0, 63), st.tuples(st.floats(0, 1), st.floats(0, 1))
)
def test_a_place_is_inside_the_image_and_clear_of_what_is_taken(height, width, wall, towards):
    taken = (torch.arange(64) <= wall).expand(64, 64)
    cutout = Cutout(torch.ones(height, width, 3), torch.ones(height, width, dtype=torch.bool), towards)
    place = best_place(cutout, torch.zeros(64, 64, 3), taken, lambda box: True, towards)
    assert place or wall > 40
    assert not place or ((wall + 1) / 64 <= place.box.left and place.box.top >= 0 and max(place.box) <= 1)


@pytest.mark.parametrize("case", ["missing", "colour", "count", "position"])
def test_a_large_images_draft_agrees_with_its_sketch_and_changes_nothing_else(rig, case):
    rig = rig.but(prompt=PROMPT, size=(832, 640))
    script, wanted = Script(rig, case), rig.concepts.requirements
    found = check(script.later, wanted, script).instances
    donors = {thing: Cutout.of(script.later, own[0].mask) for thing, own in found.items()}
    given = script.first.clone()
    draft = drafted(given, check(given, wanted, script), donors)
    changed = resized(draft.changed, given.shape[:2])
    assert draft.deeds
    assert given.equal(script.first)
    assert draft.image[~changed].equal(given[~changed])
    assert (draft.image - given)[changed].abs().mean() > 0.1
    shrunk = functional.avg_pool2d(draft.image.movedim(-1, 0), 4).movedim(0, -1)
    assert (shrunk - draft.sketch)[draft.changed].abs().mean() < 0.02
