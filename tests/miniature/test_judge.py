from functools import partial
from itertools import product

import pytest
import torch

from pico.tools.evaluation.geneval import Requirement
from pico.tools.miniature.audit import audit_scenes, judge_pass_rates, through_vae
from pico.tools.miniature.judge import judge, read
from pico.tools.miniature.painting import paint, silhouette
from pico.tools.miniature.scenes import SHAPES, Ground, Placed, Scene, Thing

GROUND = Ground((0.3, 0.3, 0.4), (0.2, 0.15, 0.1), light=(0.1,) * 3, blend=0.02)
CIRCLE = Placed(Thing("red", "circle"), 0.25, 0.5, 0.18)
SQUARE = Placed(Thing("blue", "square"), 0.75, 0.5, 0.18)


def picture(*things):
    return paint(Scene(things, GROUND))


@pytest.mark.parametrize("decoded", [False, True])
def test_it_passes_clean_scenes_and_fails_planted_defects(rig, decoded):
    rates = judge_pass_rates(audit_scenes(0, 120), partial(through_vae, rig.vae) if decoded else torch.clone)
    assert rates["clean"] >= 0.99
    assert max(rates["seam"], rates["hole"], rates["blot"]) <= 0.05


@pytest.mark.parametrize(
    ("requirements", "right"),
    [
        ([Requirement("circle", colour="red"), Requirement("square", colour="blue")], True),
        ([Requirement("circle", colour="blue"), Requirement("square", colour="red")], False),
        ([Requirement("circle"), Requirement("cross")], False),
        ([Requirement("circle", position=("left of", 1)), Requirement("square")], True),
        ([Requirement("circle", position=("above", 1)), Requirement("square")], False),
        ([Requirement("circle", 2, exact=True)], False),
    ],
)
def test_verdicts(requirements, right):
    assert judge(picture(CIRCLE, SQUARE), requirements) is right


@pytest.mark.parametrize(("upper", "lower"), list(product(SHAPES, repeat=2)))
def test_it_separates_two_things_of_one_colour_that_stand_on_each_other(upper, lower):
    above = Placed(Thing("green", upper), 0.5, 0.5 - 0.15 * SHAPES[upper].half_height, 0.15)
    below = Placed(Thing("green", lower), 0.5, 0.5 + 0.15 * SHAPES[lower].half_height, 0.15)
    seen = sorted(read(picture(above, below)).things, key=lambda thing: thing.box[1])
    assert [thing.label for thing in seen] == [upper, lower]


def test_fused_shapes_are_malformed():
    reading = read(picture(CIRCLE, Placed(Thing("red", "cross"), 0.38, 0.62, 0.18)))
    assert (reading.things, reading.malformed) == ([], 1)


def test_a_shape_in_two_colours_or_in_none_of_the_worlds_is_malformed():
    blue = picture(CIRCLE._replace(thing=Thing("blue", "circle")))
    assert read(torch.cat([blue[:64], picture(CIRCLE)[64:]])).malformed == 2
    cyan = picture().lerp(torch.tensor([0.1, 0.8, 0.8]), silhouette(SQUARE)[..., None])
    assert read(cyan).malformed == 1


def test_a_small_dark_mark_inside_a_thing_is_no_defect():
    marked = picture(SQUARE) * (1 - silhouette(CIRCLE._replace(x=0.75, radius=0.07))[..., None])
    assert judge(marked, [Requirement("square", colour="blue")])


@pytest.mark.parametrize("value", [0.0, 1.0, float("nan")])
def test_a_blank_or_broken_image_fails(value):
    assert not judge(torch.full((128, 128, 3), value), [Requirement("circle")])
