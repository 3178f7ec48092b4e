"""The frozen miniature fails as real models do, and the shipped nodes mend it."""

from pico.tools.evaluation.setting import miniature_trials
from pico.tools.methods import METHODS
from pico.tools.miniature.judge import judge


def rate(rig, method, count):
    trials = miniature_trials(seed=0, objects=2, count=count)
    images = (METHODS[method](rig.but(prompt=t.prompt, steps=12), t.seed) for t in trials)
    return sum(judge(image, t.things).all_right for image, t in zip(images, trials, strict=True)) / count


def test_plain_sampling_gets_a_quarter_to_a_half_right(rig):
    assert 0.25 <= rate(rig, "plain", 60) <= 0.5


def test_the_default_gets_most_right(rig):
    assert rate(rig, "default", 20) >= 0.8
