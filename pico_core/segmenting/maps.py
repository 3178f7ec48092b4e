"""Measures of a segmenter's maps, [..., height, width], that picking and the control share."""

from torch import Tensor

INSIDE = 0.5  # the value from which a pixel belongs to a mask


def intensity(maps: Tensor) -> Tensor:
    """Eq. 3: the peak."""
    return maps.amax(dim=(-2, -1))


def brightest(maps: Tensor, percentile: float) -> Tensor:
    """The pixels above the percentile. The peak always counts, so a flat map still has some."""
    threshold = maps.flatten(-2).quantile(percentile / 100, dim=-1)
    return (maps > threshold[..., None, None]) | (maps == intensity(maps)[..., None, None])
