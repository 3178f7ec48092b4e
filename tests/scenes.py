"""Painted scenes of the miniature's world, for tests that need to know what an image holds."""

from pico.tools.miniature.painting import paint
from pico.tools.miniature.scenes import Ground, Placed, Scene, Thing

GROUND = Ground((0.3, 0.3, 0.4), (0.2, 0.15, 0.1))
PLACES = {"left": (0.22, 0.3), "right": (0.78, 0.3), "below": (0.5, 0.76), "corner": (0.16, 0.8)}


def scene(**things):
    """As in scene(left="red circle"). Gives [1, height, width, 3]."""
    placed = [Placed(Thing(*name.split()), *PLACES[place], 0.14) for place, name in things.items()]
    return paint(Scene(placed, GROUND))[None]
