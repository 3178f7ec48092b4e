"""The verdict and the node, on painted scenes."""

import pytest
import torch
from comfy_execution.graph_utils import ExecutionBlocker

from pico.nodes.check import Check
from pico.pico_core.checking.batch import PICTURES
from pico.pico_core.checking.check import check
from pico.pico_core.checking.verdict import Status
from pico.pico_core.segmenting.heat_maps import HeatMaps
from pico.tests.scenes import scene
from pico.tests.spies import Halves, Meddling
from pico.tools.evaluation.degraded import FAULTS

PAIR = scene(left="red circle", right="blue square")


def seen(rig, prompt, image=PAIR, status=Status.UNMET):
    verdict = check(image[0], rig.but(prompt=prompt).concepts.requirements, rig.segmenter)
    return [finding.seen for finding in verdict.having(status)]


def node(rig, image, prompt="a red circle and a blue square", segmenter=None):
    return Check.execute(image, rig.but(prompt=prompt).concepts, segmenter=segmenter or rig.segmenter)


@pytest.mark.parametrize(
    ("prompt", "wrong"),
    [
        ("a red circle left of a blue square", []),
        ("a red circle and a green triangle", ["no green triangle found"]),
        ("a blue circle and a red square", ["the circle is red, not blue", "the square is blue, not red"]),
        ("a crimson circle and a navy square", []),
        ("two circles", ["2 circles wanted, and 1 found"]),
        ("blue circles", ["the circles are red, not blue"]),
        ("circles above a square", ["the circles are not above the square"]),
        ("a circle above a square", ["the circle is not above the square"]),
        ("a circle on the right", ["the circle is not on the right"]),
        ("a red circle and a green circle", ["no green circle found"]),
    ],
)
def test_each_mistake_is_named(rig, prompt, wrong):
    assert seen(rig, prompt) == wrong


def test_things_of_one_noun_are_told_apart_by_colour(rig):
    image = scene(left="red circle", right="green circle")
    assert seen(rig, "a red circle left of a green circle", image) == []
    assert seen(rig, "a green circle left of a red circle", image) == [
        "the green circle is not left of the red circle"
    ]
    assert seen(rig, "one circle", image) == ["1 circle wanted, and 2 found"]


@pytest.mark.parametrize(
    ("prompt", "image", "reason"),
    [
        ("a green circle, monochrome", PAIR, "asks for a picture without colours"),
        ("black and white photo of a green circle", PAIR, "asks for a picture without colours"),
        ("sepia, a green circle", PAIR, "asks for a picture without colours"),
        (
            "a green circle",
            scene(left="white circle").mean(dim=-1, keepdim=True).expand(-1, -1, -1, 3),
            "has no colours",
        ),
        ("a circle wearing a hat", PAIR, "hat not found"),
        ("twenty circles", PAIR, "too many to count"),
    ],
)
def test_what_cannot_be_checked_is_listed_and_does_not_fail(rig, prompt, image, reason):
    assert seen(rig, prompt, image) == []
    assert reason in " ".join(seen(rig, prompt, image, Status.UNKNOWN))


def test_a_black_and_white_thing_is_no_black_and_white_picture(rig):
    assert not rig.but(prompt="a black and white dog and a red ball").concepts.requirements.colourless


def test_clipseg_says_when_one_large_region_may_be_several(rig):
    passed, _, _, _, report = node(rig, PAIR, "two circles", Halves())
    assert passed
    assert "cannot separate things that touch" in report


def test_a_segmenter_that_ignores_colour_gives_the_same_verdict(rig):
    prompt = "a blue circle and a red square"
    assert node(rig, PAIR, prompt, FAULTS["colour-blind"](rig.segmenter))[4] == node(rig, PAIR, prompt)[4]


def test_a_segmenter_that_marks_everything_finds_no_fault(rig):
    assert "Nothing could be checked" in node(rig, PAIR, segmenter=FAULTS["eager"](rig.segmenter))[4]


def test_a_batch_is_sorted_and_an_empty_side_is_skipped(rig):
    wrong = scene(left="red circle")
    passed, score, good, bad, report = node(rig, torch.cat([wrong, PAIR]))
    assert (passed, score) == (False, pytest.approx((1 + 2.5 / 4) / 2))
    assert (good.equal(PAIR), bad.equal(wrong)) == (True, True)
    assert report.startswith("1 of 2 images passed.")
    assert isinstance(node(rig, PAIR)[3], ExecutionBlocker)


def test_the_conditioning_carries_the_prompt_or_the_remedy_is_named(rig):
    assert (
        Check.execute(PAIR, positive=rig.with_auto().encode("a cross"), segmenter=rig.segmenter)[0] is False
    )
    with pytest.raises(ValueError, match="text did not reach this node"):
        Check.execute(PAIR, positive=rig.encode("sharp focus"), segmenter=rig.segmenter)


def test_one_vision_pass_whatever_the_concepts(rig):
    passes = []
    node(
        rig,
        PAIR,
        "a red circle, two squares, a cross above an arrow",
        Meddling(rig.segmenter, lambda: passes.append(1)),
    )
    assert len(passes) == 1


def test_odd_images_give_a_result_or_a_clear_message(rig):
    assert "no concepts" in node(rig, PAIR, "masterpiece")[4]
    assert node(rig, torch.cat([PAIR, torch.ones(1, 128, 128, 1)], dim=-1))[0]
    assert node(rig, PAIR.repeat_interleave(32, 1).repeat_interleave(32, 2))[0]
    with pytest.raises(ValueError, match="NaN pixels"):
        node(rig, PAIR.index_fill(1, torch.tensor(5), torch.nan))


def test_a_batch_is_segmented_one_image_at_a_time_and_only_the_first_are_drawn(rig):
    segmenter, batch = Halves(), PAIR.expand(PICTURES + 2, -1, -1, -1)
    output = node(rig, batch, "a circle", segmenter)
    assert {len(images) for images in segmenter.images} == {1}
    assert len(output.ui["images"]) == PICTURES
    assert output[2] is batch


@pytest.mark.parametrize(
    ("hat", "wrong"),
    [
        ((slice(3, 6), slice(2, 5)), ["the hat is red, not green"]),
        ((slice(2, 8), slice(1, 6)), []),
        ((slice(3, 6), slice(11, 14)), []),
    ],
    ids=["on its owner", "all of its owner", "elsewhere"],
)
def test_a_part_counts_only_on_its_owner(rig, hat, wrong):
    class Marks:
        def segment(self, images, queries):
            logits = torch.full((1, 2, 16, 16), -9.0)
            logits[0, 0, 2:8, 1:6] = logits[(0, 1, *hat)] = 9
            return HeatMaps(logits, None)

    assert seen(rig.but(segmenter=Marks()), "a circle wearing a green hat") == wrong
