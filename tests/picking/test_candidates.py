import pytest
from hypothesis import given
from hypothesis import strategies as st

from pico.pico_core.picking.candidates import draw_candidates

seeds = st.integers(0, 2**64 - 1)


@given(seeds, st.integers(1, 4), st.integers(1, 30))
def test_there_are_n_times_r_different_noises_and_the_seed_is_first(seed, images, ratio):
    drawn = draw_candidates(seed, images, ratio).seeds
    assert drawn[0] == seed
    assert len({candidate % 2**32 for candidate in drawn}) == len(drawn) == images * ratio


@given(seeds)
def test_a_larger_ratio_only_adds_candidates(seed):
    assert draw_candidates(seed, 1, 20).seeds[:10] == draw_candidates(seed, 1, 10).seeds


def test_neighbouring_seeds_search_different_noises():
    assert not set(draw_candidates(7, 1, 50).seeds) & set(draw_candidates(8, 1, 50).seeds)


def test_saved_workflows_keep_their_candidates():
    assert draw_candidates(42, 1, 3).seeds == (42, 47736048, 633200935)


def test_absurd_counts_are_refused():
    with pytest.raises(ValueError, match=r"1000000 candidates, and the limit is 1 to 1000"):
        draw_candidates(0, 1000, 1000)
