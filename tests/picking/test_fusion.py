import pytest
import torch

from pico.pico_core.parsing.choice import choose_concepts
from pico.pico_core.parsing.parser import parse
from pico.pico_core.picking.fusion import fusion, listed_pairs
from pico.pico_core.picking.methods import BalancedPicking, Evidence, PaperPicking


@pytest.mark.parametrize(
    ("prompt", "pairs"),
    [
        ("a (blue:1.3) apple and a green vase on a white table", [(0, 1)]),
        ("A red cup, a blue book AND a cat", [(0, 1), (0, 2), (1, 2)]),
        ("a black cat on a red chair beside a dog", [(1, 2)]),
        ("a monkey riding a white horse", []),
        ("1girl, white shirt, green tie", []),
    ],
)
def test_only_listed_things_are_expected_apart(prompt, pairs):
    assert listed_pairs(choose_concepts(parse(prompt)).concepts, prompt) == pairs


def stripes(first, second):
    maps = torch.zeros(1, 2, 32, 32)
    maps[0, 0, :, first], maps[0, 1, :, second] = 0.9, 0.6
    return maps


@pytest.mark.parametrize(("column", "expected"), [(4, 0.6), (5, 0.6), (7, 0)])
def test_fusion_is_the_fainter_mask_where_two_meet(column, expected):
    assert fusion(stripes(4, column), [(0, 1)]).item() == pytest.approx(expected)
    assert fusion(stripes(4, column), []).item() == 0


@pytest.mark.parametrize(("method", "loss"), [(BalancedPicking(), 0.6), (PaperPicking(), 0)])
def test_only_balanced_scores_it(method, loss):
    apart, fused = (method.noise_score(Evidence(torch.zeros(1), stripes(4, c), [(0, 1)])) for c in (20, 4))
    assert (apart - fused).item() == pytest.approx(loss)
