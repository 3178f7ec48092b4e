"""Alignment in joint attention, on a few prompts. `tools/dev.py eval --miniature flux` gives the figures."""

from pico.tools.evaluation.setting import miniature_trials
from pico.tools.methods import METHODS
from pico.tools.miniature.judge import judge


def test_the_control_helps_alone_and_the_default_halves_the_failures(flux):
    trials = miniature_trials(seed=0, objects=2, count=50)

    def failures(method):
        images = (METHODS[method](flux.but(prompt=trial.prompt, steps=12), trial.seed) for trial in trials)
        return sum(
            not judge(image, trial.things).all_right for image, trial in zip(images, trials, strict=True)
        )

    plain = failures("plain")
    assert failures("control_only") < plain
    assert failures("default") <= plain / 2
