"""A judge for photographs: an object detector that is not the segmenter, and a check of colour."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from matplotlib.colors import rgb_to_hsv
from scipy.optimize import linear_sum_assignment
from torch import Tensor
from transformers import AutoImageProcessor, AutoModelForObjectDetection

from ...pico_core.concepts import Concept
from ..verdict import Verdict

DETECTOR = "facebook/detr-resnet-50"
CONFIDENCE = 0.7
COLOURED_SHARE = 0.25  # of the middle of an object's box
# Each name holds the hues up to its own, in degrees.
HUES = (
    (18, "red"),
    (42, "orange"),
    (70, "yellow"),
    (170, "green"),
    (255, "blue"),
    (300, "purple"),
    (345, "pink"),
)
COLOURS = {*(name for _, name in HUES), "black", "white", "gray", "brown"}
SAME_WORD = {"grey": "gray", "man": "person", "woman": "person", "boy": "person", "girl": "person"}


class Wanted(NamedTuple):
    label: str
    colour: str | None


class DetectorJudge:
    def __init__(self) -> None:
        self._processor = AutoImageProcessor.from_pretrained(DETECTOR)
        self._model = AutoModelForObjectDetection.from_pretrained(DETECTOR)
        self._labels = self._model.config.id2label

    def wanted(self, concepts: Sequence[Concept]) -> list[Wanted] | None:
        """None unless every concept is a class of the detector, with one plain colour at most."""
        wanted = []
        for concept in concepts:
            words = [SAME_WORD.get(word, word) for word in concept.phrase.lower().split()]
            colour = words.pop(0) if words[0] in COLOURS and len(words) > 1 else None
            if " ".join(words) not in self._labels.values():
                return None
            wanted.append(Wanted(" ".join(words), colour))
        return wanted or None

    def judge(self, image: Tensor, wanted: Sequence[Wanted]) -> Verdict:
        """`image` is [height, width, 3] in 0..1. One detection serves one concept. Form is not judged."""
        found = self._detect(image)
        fits = np.zeros((len(wanted), len(found)), dtype=bool)
        for row, (label, colour) in enumerate(wanted):
            fits[row] = [label == seen and (colour is None or colour in colours) for seen, colours in found]
        right = int(fits[linear_sum_assignment(fits, maximize=True)].sum())
        return Verdict(len(wanted), right, malformed=0, duplicates=int(fits.any(axis=0).sum()) - right)

    def _detect(self, image: Tensor) -> list[tuple[str, set[str]]]:
        pixels = (image * 255).round().to(torch.uint8).cpu().numpy()
        outputs = self._model(**self._processor(images=pixels, return_tensors="pt"))
        (found,) = self._processor.post_process_object_detection(outputs, CONFIDENCE, [pixels.shape[:2]])
        return [
            (self._labels[label], main_colours(_middle(pixels, box) / 255))
            for label, box in zip(found["labels"].tolist(), found["boxes"].tolist(), strict=True)
        ]


def _middle(pixels: np.ndarray, box: Sequence[float]) -> np.ndarray:
    """The box without its outer fifths, which are mostly background."""
    left, top, right, bottom = (max(edge, 0) for edge in box)
    across, down = (right - left) / 5, (bottom - top) / 5
    return pixels[int(top + down) : int(bottom - down) + 1, int(left + across) : int(right - across) + 1]


def main_colours(pixels: np.ndarray) -> set[str]:
    """The names that fit at least a quarter of the pixels."""
    hue, saturation, value = rgb_to_hsv(pixels.reshape(-1, 3)).T
    degrees = hue * 360
    rules = {
        "black": value < 0.2,
        "white": (saturation < 0.15) & (value > 0.75),
        "gray": saturation < 0.15,
        "brown": (degrees > 12) & (degrees < 50) & (value < 0.72),
    }
    by_hue = np.array([*(name for _, name in HUES), "red"])[np.digitize(degrees, [end for end, _ in HUES])]
    by_hue = np.where((by_hue == "red") & (saturation < 0.4) & (value > 0.75), "pink", by_hue)
    names, counts = np.unique(np.select(list(rules.values()), list(rules), by_hue), return_counts=True)
    return set(names[counts >= COLOURED_SHARE * len(hue)].tolist())
