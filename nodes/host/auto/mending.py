"""One image, from its first check to the best that the budget buys."""

import logging
from collections.abc import Iterable

import comfy.model_management

from ....pico_core.auto.budget import OverBudgetError
from ....pico_core.auto.policy import Fix, Outcome, mend
from ..sampling.renderer import Renderer


def mended(renderer: Renderer, outcome: Outcome, fixes: Iterable[Fix]) -> Outcome:
    """Whatever goes wrong here, but for Cancel, the user still gets an image."""
    try:
        outcome.original = renderer.settled(outcome.original)
        mend(outcome, fixes)
    except OverBudgetError:
        outcome.setbacks.append("A fix would cost too much. To allow it, raise max_cost.")
    except Exception as error:
        outcome.setbacks.append(f"A fix stopped: {explained(error)}")
    return outcome


def explained(error: Exception) -> str:
    logging.warning("PiCo: the image is passed on as it is.", exc_info=error)
    return "it ran out of memory." if comfy.model_management.is_oom(error) else str(error) or repr(error)
