"""Runs every fix of PiCo Auto, on a model whose images show nothing."""

from pico.tests.spies import Spot, same


def assert_every_fix_runs(rig, encode=None):
    """The segmenter sees one of three things, whatever is tried, so each fix runs and none is kept."""
    rig = rig.but(prompt="three cats", segmenter=Spot(), steps=2)
    auto = rig.with_auto(max_cost=40)
    positive = encode(auto.clip, rig.prompt) if encode else auto.encode(rig.prompt)
    latent, _, report = auto.sample(positive=positive)
    assert "Repair was tried" in report
    assert "Another seed could not help" in report
    assert "Attention control was tried" in report
    assert same(latent, rig.sample_stock(positive=positive))
