"""A judge for photographs: an object detector that is not the segmenter, and a check of colour."""

from collections.abc import Sequence

import numpy as np
import torch
from matplotlib.colors import rgb_to_hsv
from torch import Tensor
from transformers import AutoConfig, AutoImageProcessor, AutoModelForObjectDetection

from .geneval import Detection, Reading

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


def detector_labels() -> set[str]:
    return set(AutoConfig.from_pretrained(DETECTOR).id2label.values())


class Detector:
    def __init__(self) -> None:
        self._processor = AutoImageProcessor.from_pretrained(DETECTOR)
        self._model = AutoModelForObjectDetection.from_pretrained(DETECTOR)

    def read(self, image: Tensor) -> Reading:
        """`image` is [height, width, 3] in 0..1. Form is not judged."""
        pixels = (image[..., :3].nan_to_num() * 255).round().to(torch.uint8).cpu().numpy()
        outputs = self._model(**self._processor(images=pixels, return_tensors="pt"))
        (found,) = self._processor.post_process_object_detection(outputs, CONFIDENCE, [pixels.shape[:2]])
        names = self._model.config.id2label
        return Reading(
            [
                Detection(names[label], frozenset(main_colours(_middle(pixels, box) / 255)), tuple(box))
                for label, box in zip(found["labels"].tolist(), found["boxes"].tolist(), strict=True)
            ]
        )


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
