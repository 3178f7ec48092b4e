import random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from pico.tools.miniature.judge import judge, read
from pico.tools.miniature.scenes import Placed, Thing, paint, place, random_things
from pico.tools.verdict import Verdict

RED_CIRCLE, BLUE_SQUARE = Thing("red", "circle"), Thing("blue", "square")


def picture(*things):
    return paint(place(random.Random(0), things)).movedim(0, -1)


@given(st.integers(0, 2**32), st.integers(1, 3))
def test_it_reads_any_painted_scene(seed, count):
    rng = random.Random(seed)
    things = random_things(rng, count)
    assert sorted(read(paint(place(rng, things)).movedim(0, -1))) == sorted(things)


@pytest.mark.parametrize(
    ("shown", "verdict"),
    [
        ([RED_CIRCLE, BLUE_SQUARE], Verdict(2, right=2, malformed=0, duplicates=0)),
        ([RED_CIRCLE], Verdict(2, right=1, malformed=0, duplicates=0)),
        ([RED_CIRCLE, RED_CIRCLE], Verdict(2, right=1, malformed=0, duplicates=1)),
        ([Thing("blue", "circle"), Thing("red", "square")], Verdict(2, right=0, malformed=0, duplicates=0)),
    ],
    ids=["both", "missing", "duplicate", "swapped"],
)
def test_verdicts(shown, verdict):
    assert judge(picture(*shown), [RED_CIRCLE, BLUE_SQUARE]) == verdict


def test_fused_shapes_are_malformed():
    fused = paint([Placed(RED_CIRCLE, 0.35, 0.5, 0.2), Placed(Thing("red", "square"), 0.65, 0.5, 0.2)])
    assert read(fused.movedim(0, -1)) == [None]


def test_a_shape_in_two_colours_is_malformed():
    red, blue = (paint([Placed(Thing(colour, "square"), 0.5, 0.5, 0.2)]) for colour in ("red", "blue"))
    assert read(torch.cat([red[..., :64], blue[..., 64:]], dim=-1).movedim(0, -1)) == [None]
