"""The judge for real checkpoints, on real photographs."""

import numpy as np
import pytest
import skimage.data
import torch

from pico.pico_core.parsing.parser import parse
from pico.tools.evaluation.detector import DetectorJudge, main_colours

PHOTOGRAPHS = {
    "coffee": skimage.data.coffee,  # a red cup on a saucer, with a spoon
    "cat": skimage.data.chelsea,  # a brown tabby
    "astronaut": skimage.data.astronaut,
}


@pytest.fixture(scope="module")
def judge():
    try:
        return DetectorJudge()
    except OSError as error:
        pytest.skip(f"The detector could not be downloaded: {error}")


@pytest.mark.parametrize(
    ("photograph", "prompt", "right"),
    [
        ("cat", "a brown cat", 1),
        ("cat", "a blue cat", 0),
        ("cat", "a cat and a brown dog", 1),
        ("cat", "a brown cat and a cat", 1),
        ("coffee", "a cup and a spoon", 2),
        ("coffee", "a green cup and a spoon", 1),
        ("astronaut", "a woman and a red car", 1),
    ],
)
def test_objects_and_colours(judge, photograph, prompt, right):
    image = torch.from_numpy(PHOTOGRAPHS[photograph]()) / 255
    assert judge.judge(image, judge.wanted(parse(prompt).concepts)).right == right


@pytest.mark.parametrize("prompt", ["a red dragon and a cat", "a wooden chair", "masterpiece"])
def test_what_it_cannot_judge_is_set_apart(judge, prompt):
    assert judge.wanted(parse(prompt).concepts) is None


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
