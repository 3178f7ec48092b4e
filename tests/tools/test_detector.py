"""The judge for real checkpoints, on real photographs."""

import numpy as np
import pytest
import skimage.data
import torch

from pico.tools.evaluation.detector import Detector, main_colours
from pico.tools.evaluation.geneval import OPPOSITE, Requirement

CAT = torch.from_numpy(skimage.data.chelsea()) / 255  # a brown tabby
COFFEE = torch.from_numpy(skimage.data.coffee())[50:350, 75:526] / 255  # a red cup, with a spoon to its right


@pytest.fixture(scope="module")
def detector():
    try:
        return Detector()
    except OSError as error:
        pytest.skip(f"The detector could not be downloaded: {error}")


def test_objects_and_colours(detector):
    cat = detector.read(CAT)
    assert cat.passes([Requirement("cat", colour="brown")])
    assert not cat.passes([Requirement("cat", colour="blue")])
    assert not cat.passes([Requirement("cat"), Requirement("dog")])


def test_counts(detector):
    for copies in (1, 2):
        reading = detector.read(torch.cat([CAT] * copies, dim=1))
        assert [n for n in (1, 2, 3) if reading.passes([Requirement("cat", n, exact=True)])] == [copies]


def test_positions_follow_the_mirror(detector):
    photograph = torch.cat([CAT, COFFEE], dim=1)
    for image, true in [(photograph, "left of"), (photograph.flip(1), "right of")]:
        reading = detector.read(image)
        met = [
            r for r in OPPOSITE if reading.passes([Requirement("cat", position=(r, 1)), Requirement("cup")])
        ]
        assert met == [true]


@pytest.mark.parametrize(
    ("name", "rgb"),
    {
        "red": (220, 20, 30),
        "orange": (255, 140, 0),
        "yellow": (250, 220, 20),
        "green": (34, 139, 34),
        "blue": (30, 80, 220),
        "purple": (128, 30, 190),
        "pink": (255, 182, 193),
        "brown": (139, 69, 19),
        "black": (15, 15, 20),
        "white": (245, 245, 240),
        "gray": (128, 128, 128),
    }.items(),
)
def test_colour_names(name, rgb):
    assert main_colours(np.full((4, 4, 3), rgb) / 255) == {name}
