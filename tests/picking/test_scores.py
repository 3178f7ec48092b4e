"""Equations 1 to 4, against values worked out by hand."""

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from pico.pico_core.picking.methods import Evidence, PaperPicking, Score
from pico.pico_core.picking.scores import aggregation, concept_score, itm_score
from pico.pico_core.segmenting.maps import intensity

# 0.04, 0.08, … 0.80. The 90th percentile is 0.724, so 0.76 and 0.80 lie above it.
RAMP = (torch.arange(1, 21) * 0.04).view(4, 5)


def test_eq1_is_the_cosine():
    images = torch.tensor([[3.0, 4.0], [-8.0, 6.0], [0.0, -2.0]])
    assert itm_score(images, torch.tensor([4.0, 3.0])).tolist() == pytest.approx([24 / 25, -14 / 50, -3 / 5])


@pytest.mark.parametrize(("percentile", "mean"), [(90, 0.78), (50, 0.62), (100, 0.80)])
def test_eq2_averages_what_lies_above_the_percentile(percentile, mean):
    assert aggregation(RAMP, percentile).item() == pytest.approx(mean)


def test_eq2_leaves_out_a_value_equal_to_the_threshold():
    assert aggregation(torch.tensor([[0.1, 0.2, 0.3, 0.4, 0.8]]), 50).item() == pytest.approx(0.6)


def test_eq3_is_the_peak_of_each_map():
    assert intensity(torch.stack([RAMP, RAMP / 2])).tolist() == pytest.approx([0.8, 0.4])


@pytest.mark.parametrize(("delta", "score"), [(2, 1.6 + 0.975), (10, 8 + 0.975)])
def test_eq4_weights_the_peak_and_normalises_the_mean(delta, score):
    assert concept_score(RAMP, delta, 90).item() == pytest.approx(score)


@pytest.mark.parametrize(("level", "score"), [(0.0, 0.0), (0.25, 1.5)])
def test_a_flat_map_has_a_finite_score(level, score):
    assert concept_score(torch.full((3, 3), level), 2, 90).item() == pytest.approx(score)


@pytest.mark.parametrize(("score", "total"), [(Score.BOTH, 4.65), (Score.CONCEPTS, 4.35), (Score.ITM, 0.3)])
def test_the_noise_score_sums_the_chosen_parts(score, total):
    maps = torch.stack([RAMP, RAMP / 2])  # 2.575 and 1.775
    assert PaperPicking(score=score).noise_score(Evidence(0.3, maps, None)) == pytest.approx(total)


@given(st.integers(0, 2**32), st.floats(0, 100))
def test_aggregation_lies_between_the_mean_and_the_peak(seed, percentile):
    maps = torch.rand(7, 9, generator=torch.manual_seed(seed))
    assert maps.mean() <= aggregation(maps, percentile) <= maps.max()
