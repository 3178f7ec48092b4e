"""Presence and instances from CLIPSeg's maps, which show where a kind of thing is but not how many."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from scipy import ndimage
from torch import Tensor

from .maps import intensity
from .segmenter import PRESENT, Instance, Segmentation

# CLIPSeg's peaks for an absent thing and for the faintest present one, in its authors' own figure.
ABSENT_PEAK, PRESENT_PEAK = 0.39, 0.70
GROUND = 0.05  # At least this share of a picture is something else.
EDGE = 0.5  # of the map's peak
CORE = 0.75  # Higher up, the gap between two things that touch is not blurred shut.
SPECK = 0.1  # of the largest region's area. A smaller region is noise.
PIECE = 0.3  # A smaller one may be a hand or a tail, cut off by something in front.
ALIKE = 2.0  # Areas within this ratio are those of like things.
CROWD = 0.2  # of the image. In a larger region, things can overlap and leave no trace in its outline.
WAIST = 0.8  # of the thickness of the lobes on either side
MOST_REGIONS = 32  # A noisy map has thousands.

Region = np.ndarray  # [height, width] of booleans


def calibrated(peaks: Tensor) -> Tensor:
    return ((peaks - ABSENT_PEAK) / (PRESENT_PEAK - ABSENT_PEAK)).clamp(0, 1)


class HeatMaps(Segmentation):
    @property
    def presence(self) -> Tensor:
        return calibrated(intensity(self.logits).sigmoid())

    def instances(self, image: int, query: int, rivals: Sequence[int] = ()) -> list[Instance]:
        own, *others = self.logits[image, [query, *rivals]].sigmoid()
        if (own <= ABSENT_PEAK).float().mean() < GROUND:  # A map that marks everything shows nothing.
            return []
        inside = own >= EDGE * own.max()
        for other in others:
            inside &= own >= other
        heat = own.numpy()
        regions = [each for each in _regions(inside.numpy()) if calibrated(own[each].max()) >= PRESENT]
        largest = max((each.mean() for each in regions), default=0)
        split = [(each, lobes_of(each, heat)) for each in regions if each.mean() >= SPECK * largest]
        singles = [each.mean() for each, lobes in split if len(lobes) == 1 and each.mean() >= PIECE * largest]

        def may_be_a_piece(region: Region) -> bool:
            """Asked for a girl, CLIPSeg may also mark the head of the boy beside her."""
            contested = any(calibrated(other[region].max()) >= PRESENT for other in others)
            return region.mean() < largest * (1 if contested else PIECE)

        found = [
            Instance(torch.from_numpy(mask), float(calibrated(own[mask].max())), most, may_be_a_piece(region))
            for region, lobes in split
            for mask, most in _things_in(region, lobes, min(singles, default=None))
        ]
        return sorted(found, key=lambda instance: (-instance.presence, -instance.area))


def _things_in(region: Region, lobes: list[Region], single: float | None) -> list[tuple[Region, float]]:
    """Each with the most things that it may be. `single` is the area of one that stands alone.

    A bicycle has two lobes too, so lobes count as things only if they are the size of such a one.
    """
    if single and all(1 / ALIKE < lobe.mean() / single < ALIKE for lobe in lobes):
        return [(lobe, _most(lobe)) for lobe in lobes]
    by_area = region.mean() / single if single else 1
    return [(region, max(len(lobes), round(by_area), _most(region)))]


def _most(region: Region) -> float:
    """A wide one may be a row."""
    return (
        math.inf
        if region.mean() > CROWD
        else max(round(region.any(axis=0).sum() / region.any(axis=1).sum()), 1)
    )


def _regions(mask: Region) -> list[Region]:
    """The largest first."""
    labels = ndimage.label(mask, np.ones((3, 3)))[0]
    return [
        labels == index + 1
        for index in np.argsort(-np.bincount(labels.ravel())[1:], kind="stable")[:MOST_REGIONS]
    ]


def lobes_of(region: Region, heat: np.ndarray) -> list[Region]:
    """The region, cut at each waist."""
    (near,) = ndimage.find_objects(region.view(np.uint8))
    core = ndimage.binary_fill_holes(region[near] & (heat[near] >= CORE * heat[region].max()))
    depth = ndimage.distance_transform_edt(np.pad(core, 1))[1:-1, 1:-1]
    levels = depth.max() * np.linspace(WAIST, WAIST / 2, 5)
    centres = max(
        ([c for c in _regions(depth >= at) if depth[c].max() * WAIST >= at] for at in levels), key=len
    )
    if len(centres) < 2:
        return [region]
    nearest = np.zeros(region.shape, int)
    nearest[near] = np.argmin([ndimage.distance_transform_edt(~centre) for centre in centres], axis=0)
    return [region & (nearest == index) for index in range(len(centres))]
