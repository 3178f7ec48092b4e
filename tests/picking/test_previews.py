import math

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from pico.pico_core.previews import Prediction, extrapolated, preview_steps


@pytest.mark.parametrize(
    ("steps", "calls"), [(1, (0,)), (2, (0, 1)), (4, (0, 2)), (8, (0, 2, 4, 6)), (30, (0, 5, 10, 14, 19, 24))]
)
def test_the_calls_of_usual_runs(steps, calls):
    assert preview_steps(steps) == calls


@given(st.integers(1, 200), st.integers(1, 50))
def test_a_preview_makes_the_calls_asked_for_within_the_run(steps, calls):
    chosen = preview_steps(steps, calls)
    assert (chosen[0], len(chosen)) == (0, min(calls, steps))
    assert chosen[-1] < steps


@pytest.mark.parametrize(("sigma", "reached"), [(4, 4), (3, 3), (2, 2), (0.1, 2), (6, 4)])
def test_a_prediction_goes_on_in_a_line_for_one_interval(sigma, reached):
    earlier, latest = (Prediction(each, torch.tensor(math.log(each))) for each in (8, 4))
    assert extrapolated(earlier, latest, sigma).exp().item() == pytest.approx(reached)
