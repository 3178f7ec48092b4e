"""The benchmark's scripted cases must make PiCo Auto do the work that they are named for."""

import pytest

from pico.tests.spies import watch_noise
from pico.tools.benchmark.scripted import FIRST_RENDERS, Script

RUNS = {"right": 1, "missing": 3}  # The others take the render and one repair.


@pytest.mark.parametrize("case", FIRST_RENDERS)
def test_each_case_takes_its_own_runs_every_time(rig, case):
    model, noises = watch_noise(rig.model)
    script = Script(rig.but(model=model, steps=30), case)
    for _ in range(2):
        script.render()
    assert len(noises) == 2 * RUNS.get(case, 2)
