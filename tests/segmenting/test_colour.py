import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.colors import XKCD_COLORS, to_rgb

from pico.pico_core.parsing.scene.colours import NO_ONE_COLOUR
from pico.pico_core.parsing.vocabulary.attributes import COLOURS
from pico.pico_core.repair.pixels import recoloured
from pico.pico_core.segmenting.colour import NAMES, basic_names, main_colour, share_of


def test_it_names_the_xkcd_surveys_colours():
    named = [(name.removeprefix("xkcd:").split()[-1], to_rgb(code)) for name, code in XKCD_COLORS.items()]
    right = [main_colour(torch.tensor([rgb]))[0] == name for name, rgb in named if name in NAMES]
    assert len(right) > 500
    assert sum(right) / len(right) >= 0.85


@pytest.mark.parametrize(
    ("colour", "rgb"),
    [
        ("white", (0.98, 0.9, 0.76)),
        ("white", (0.7, 0.7, 0.72)),
        ("red", (0.4, 0.06, 0.05)),
        ("yellow", (0.7, 0.6, 0.1)),
    ],
)
def test_warm_light_and_shadow_are_no_mistake(colour, rgb):
    assert share_of(colour, torch.tensor([rgb]), rivals=["blue"]) == 1


def test_but_a_colour_that_the_prompt_gives_another_thing_is():
    grey = torch.tensor([[0.7, 0.7, 0.72]])
    assert share_of("white", grey, rivals=["gray"]) == 0


def test_every_colour_word_of_the_parser_is_known():
    assert {word for word in COLOURS - NO_ONE_COLOUR if not basic_names(word)} == set()


@given(st.sampled_from(NAMES), st.tuples(*[st.floats(0, 1)] * 3))
def test_a_recoloured_thing_has_that_colour(colour, rgb):
    painted = recoloured(torch.tensor(rgb).expand(2, 2, 3), torch.ones(2, 2, dtype=torch.bool), colour)
    assert main_colour(painted) == (colour, 1)
