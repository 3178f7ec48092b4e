"""Painted masks and stated positions."""

import pytest
import torch

from pico.pico_core.control.layout import stated_regions
from pico.tests.compat.parts import LEFT, RIGHT
from pico.tests.spies import Halves, same
from pico.tools.evaluation.geneval import Requirement
from pico.tools.miniature.judge import judge


@pytest.mark.parametrize(
    ("prompt", "centres"),
    [
        ("a cat left of a dog", {"cat": (1 / 4, 1 / 2), "dog": (3 / 4, 1 / 2)}),
        ("a cat below a dog", {"cat": (1 / 2, 3 / 4), "dog": (1 / 2, 1 / 4)}),
        ("a cat on the right, a dog", {"cat": (3 / 4, 1 / 2)}),
        (
            "a cat left of a dog. A bird right of the dog.",
            {"cat": (1 / 6, 0.5), "dog": (0.5, 0.5), "bird": (5 / 6, 0.5)},
        ),
    ],
)
def test_each_placed_subject_gets_a_strip(rig, prompt, centres):
    regions = stated_regions(rig.but(prompt=prompt).concepts.requirements.placings)
    found = {
        thing.name: ((mask.nonzero() + 0.5).mean(dim=0) / len(mask)).flip(0).tolist()
        for thing, mask in regions.items()
    }
    assert found == {name: pytest.approx(centre) for name, centre in centres.items()}


@pytest.mark.parametrize(
    ("prompt", "masks"),
    [
        ("a purple diamond and a red circle", torch.cat([LEFT, RIGHT])),
        ("a purple diamond left of a red circle", None),
    ],
    ids=["painted", "stated"],
)
def test_things_go_where_they_are_wanted(rig, prompt, masks):
    """The miniature likes these two the other way round."""
    rig = rig.but(prompt=prompt, steps=12)
    wanted = [Requirement("diamond", position=("left of", 1)), Requirement("circle")]

    def right(model):
        return sum(judge(rig.decode(rig.sample_stock(seed, model=model))[0], wanted) for seed in range(5))

    assert right(rig.control(masks=masks)) >= 3 > right(rig.model)


def test_a_position_that_holds_anyway_is_not_forced(rig):
    for side, placed in [("left", False), ("right", True)]:
        own = rig.but(prompt=f"a circle {side} of a diamond", segmenter=Halves(noun="circle"))
        assert ("placed" in own.sample(model=own.control())[2]) == placed


@pytest.mark.parametrize("masks", [torch.cat([LEFT, RIGHT]), None], ids=["painted", "stated"])
def test_nothing_acts_before_start_percent(rig, masks):
    rig = rig.but(prompt="a circle right of a diamond", segmenter=Halves(noun="circle"))
    latent, _, report = rig.sample(model=rig.control(masks=masks, start_percent=0.3, end_percent=0.31))
    assert "Nothing was placed" in report
    assert same(latent, rig.sample_stock())
