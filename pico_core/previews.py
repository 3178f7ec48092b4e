"""The steps of a run at which its preview calls the model, and what stands in for the other calls."""

import math
from typing import NamedTuple

from torch import Tensor

PUBLISHED_STEPS = 5  # guided steps, from which the paper's previews begin to help on SD 2.1
MOST_CALLS = PUBLISHED_STEPS + 1  # Samplers that add noise at each step need the calls closer together.
HORIZON = 0.8  # of the run: where the paper's previews make their last call


def preview_steps(steps: int, calls: int | None = None) -> tuple[int, ...]:
    """Unless `calls` is given, a short run gets fewer."""
    calls = calls or min(max(steps // 2, 2), MOST_CALLS)
    last = min(max(min(int(steps * HORIZON), steps - 2), calls - 1), steps - 1)
    return tuple(sorted({round(last * call / max(calls - 1, 1)) for call in range(calls)}))


class Prediction(NamedTuple):
    sigma: float
    denoised: Tensor


def extrapolated(earlier: Prediction, latest: Prediction, sigma: float) -> Tensor:
    """In a straight line over log σ, as DPM-Solver++ (2M) does, but no further than the two lie apart."""
    ahead = math.log(latest.sigma / sigma) / math.log(earlier.sigma / latest.sigma)
    return latest.denoised + min(max(ahead, 0), 1) * (latest.denoised - earlier.denoised)
