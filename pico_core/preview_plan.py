"""The few denoising steps of a preview."""

from typing import NamedTuple

from .method import Method

TIMESTEPS = 1000
PAPER_STEPS = 5


class Step(NamedTuple):
    progress: int  # of TIMESTEPS, from the start of the run
    guided: bool  # Guidance doubles a step's cost.


# The layout is settled about halfway, and the predicted clean image shows it.
BALANCED_PLAN = (Step(0, guided=False), Step(225, guided=True), Step(450, guided=False))


def preview_plan(method: Method, steps: int = 0) -> tuple[Step, ...]:
    """With `steps` at 0, the method's own plan."""
    if method == Method.PAPER:  # DDIM's timesteps
        steps = steps or PAPER_STEPS
        return tuple(Step(TIMESTEPS - 2 - TIMESTEPS // steps * i, True) for i in reversed(range(steps)))
    return tuple(Step(TIMESTEPS * i // (steps + 1), True) for i in range(steps)) or BALANCED_PLAN
