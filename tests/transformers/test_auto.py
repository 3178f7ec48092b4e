from pico.tests.auto.fixing import assert_every_fix_runs


def test_every_fix_runs(family):
    assert_every_fix_runs(family)
