"""Whether one box lies on the stated side of another, or of the picture."""

import math

from ..concepts import Side
from ..segmenting.segmenter import Box
from .verdict import Status

# The axis, and its sign.
DIRECTIONS = {Side.LEFT: (0, -1), Side.RIGHT: (0, 1), Side.ABOVE: (1, -1), Side.BELOW: (1, 1)}
MARGIN = 0.1  # GenEval's, as a share of the two boxes' summed extents
MIDDLE = 0.05  # A centre this near the picture's is on neither side.


def position_status(
    box: Box, side: Side, other: Box | None, aspect_ratio: float = 1.0, clearly: bool = False
) -> Status:
    """Between two things, by GenEval's rule (Ghosh et al., 2023). `aspect_ratio` is width over height.

    `clearly` doubles the margin, for a thing that is yet to be painted there.
    """
    axis, sign = DIRECTIONS[side]
    if other is None:
        offset = sign * (box.centre[axis] - 0.5)
        return Status.UNKNOWN if abs(offset) < MIDDLE else Status.MET if offset > 0 else Status.UNMET
    scales = aspect_ratio, 1.0
    offsets = [(box.centre[each] - other.centre[each]) * scales[each] for each in (0, 1)]
    margin = MARGIN * (1 + clearly) * (box.size[axis] + other.size[axis]) * scales[axis]
    if sign * offsets[axis] - margin > 0.5 * math.hypot(*offsets):
        return Status.MET
    # A cat under a table lies inside the table's box.
    return Status.UNKNOWN if other.holds(box.centre) or box.holds(other.centre) else Status.UNMET
