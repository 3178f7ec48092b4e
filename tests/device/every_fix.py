"""PiCo Auto stops at the first fix that works. These tests need all of them to run."""

from contextlib import suppress

import pytest

from pico.pico_core.auto.policy import NotApplicableError


def sample_with_every_fix(rig):
    """Gives the names of the fixes that made an image."""
    done = []

    def try_each_once(outcome, fixes):
        for name, attempt in dict(fixes).items():
            with suppress(NotApplicableError):
                attempt(outcome.original)
                done.append(name)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pico.nodes.host.auto.mending.mend", try_each_once)
        patch.setattr("pico.nodes.host.auto.fixes.DEFAULT_RATIO", 1)
        rig = rig.but(prompt="a red circle left of a blue square").with_auto(max_cost=100)
        rig.sample(positive=rig.encode(rig.prompt))
    return done
