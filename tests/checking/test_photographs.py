"""The check on real photographs, with a real object detector as its segmenter."""

import pytest
import skimage.data
import torch

from pico.nodes.check import Check
from pico.pico_core.segmenting.detections import Detections, Proposals
from pico.tools.evaluation.detector import Detector

CAT = torch.from_numpy(skimage.data.chelsea()) / 255
COFFEE = torch.from_numpy(skimage.data.coffee())[50:350, 75:526] / 255  # a cup, with a spoon to its right
SIDE = 64


class Boxes:
    def __init__(self):
        self._detector, self._read = Detector(), {}

    def segment(self, images, queries):
        (image,) = images
        if (key := image.numpy().tobytes()) not in self._read:
            self._read[key] = self._detector.read(image).things
        return Detections.of([[self._proposals(image, self._read[key], query) for query in queries]])

    def _proposals(self, image, things, query):
        boxes = [thing.box for thing in things if thing.label == query.removesuffix("s")]
        masks, scale = (
            torch.zeros(len(boxes) + 1, SIDE, SIDE),
            [SIDE / image.shape[1], SIDE / image.shape[0]] * 2,
        )
        for mask, box in zip(masks, boxes, strict=False):
            left, top, right, bottom = (max(round(edge * by), 0) for edge, by in zip(box, scale, strict=True))
            mask[top:bottom, left:right] = 1
        return Proposals(masks, masks.amax(dim=(1, 2)))


@pytest.fixture(scope="module")
def passes(rig):
    try:
        boxes = Boxes()
    except OSError as error:
        pytest.skip(f"The detector could not be downloaded: {error}")
    return lambda image, prompt: Check.execute(image[None], rig.but(prompt=prompt).concepts, segmenter=boxes)[
        0
    ]


@pytest.mark.parametrize("mirrored", [False, True])
def test_presence_count_and_position(passes, mirrored):
    mixed, twins = (torch.cat([CAT, other], dim=1) for other in (COFFEE, CAT))
    mixed, twins = (mixed.flip(1), twins.flip(1)) if mirrored else (mixed, twins)
    assert [passes(mixed, f"a cat and a {other}") for other in ("cup", "dog")] == [True, False]
    assert [passes(twins, prompt) for prompt in ("one cat", "two cats", "three cats")] == [False, True, False]
    sides = [
        side for side in ("left of", "right of", "above", "below") if passes(mixed, f"a cat {side} a cup")
    ]
    assert sides == ["right of" if mirrored else "left of"]
    assert [passes(mixed, f"a {colour} cat") for colour in ("brown", "blue")] == [True, False]
