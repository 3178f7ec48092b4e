"""The few denoising steps of a preview."""

from typing import NamedTuple

from ..method import Method

TIMESTEPS = 1000
PAPER_STEPS = 5


class Step(NamedTuple):
    progress: int  # of TIMESTEPS, from the start of the run
    guided: bool  # Guidance doubles a step's cost.


# The layout is settled about halfway, and the predicted clean image shows it.
BALANCED_PLAN = (Step(0, guided=False), Step(225, guided=True), Step(450, guided=False))
# A flow model's schedule stays noisy for longer.
FLOW_PLAN = (Step(0, guided=False), Step(350, guided=True), Step(700, guided=False))


def preview_plan(method: Method, steps: int, flow: bool) -> tuple[Step, ...]:
    """With `steps` at 0, the method's own plan."""
    if method == Method.PAPER:  # DDIM's timesteps
        steps = steps or PAPER_STEPS
        return tuple(Step(TIMESTEPS - 2 - TIMESTEPS // steps * i, True) for i in reversed(range(steps)))
    if steps:
        return tuple(Step(TIMESTEPS * i // (steps + 1), True) for i in range(steps))
    return FLOW_PLAN if flow else BALANCED_PLAN
