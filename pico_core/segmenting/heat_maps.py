"""Presence and instances from CLIPSeg's maps, which show where a kind of thing is but not how many."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy import ndimage
from torch import Tensor

from .maps import intensity
from .segmenter import PRESENT, Instance, Segmentation

# CLIPSeg's peaks for an absent thing and for the faintest present one, in its authors' own figure.
ABSENT_PEAK, PRESENT_PEAK = 0.39, 0.70
EDGE = 0.5  # of the map's peak
SPECK = 0.1  # of the largest region's area. A smaller region is noise.
PIECE = 0.3  # A smaller one may be a hand or a tail, cut off by something in front.
DOUBLE = 1.7  # times the area of the smallest whole region
CROWD = 0.2  # of the image. In a larger region, things can overlap and leave no trace in its outline.
WAIST = 0.7  # of a region's greatest thickness


def calibrated(peaks: Tensor) -> Tensor:
    return ((peaks - ABSENT_PEAK) / (PRESENT_PEAK - ABSENT_PEAK)).clamp(0, 1)


class HeatMaps(Segmentation):
    @property
    def presence(self) -> Tensor:
        return calibrated(intensity(self.logits).sigmoid())

    def instances(self, image: int, query: int, rivals: Sequence[int] = ()) -> list[Instance]:
        own, *others = self.logits[image, [query, *rivals]].sigmoid()
        inside = own >= EDGE * own.max()
        for other in others:
            inside &= own >= other
        labels, count = ndimage.label(inside.numpy())
        if not count:
            return []
        indices = np.arange(1, count + 1)
        areas = np.bincount(labels.ravel())[1:] / labels.size
        presences = calibrated(torch.tensor(ndimage.maximum(own.numpy(), labels, indices))).numpy()
        if not (seen := presences >= PRESENT).any():
            return []
        largest = areas[seen].max()
        smallest = areas[seen & (areas >= PIECE * largest)].min()
        found = [
            Instance(
                torch.from_numpy(labels == label),
                float(presence),
                may_be_several=area > min(CROWD, DOUBLE * smallest) or _has_waist(labels == label),
                may_be_a_piece=area < PIECE * largest,
            )
            for label, area, presence in zip(indices[seen], areas[seen], presences[seen], strict=True)
            if area >= SPECK * largest
        ]
        return sorted(found, key=lambda instance: (-instance.presence, -instance.area))


def _has_waist(region: np.ndarray) -> bool:
    depth = ndimage.distance_transform_edt(np.pad(region, 1))
    return ndimage.label(depth >= WAIST * depth.max(), np.ones((3, 3)))[1] > 1
