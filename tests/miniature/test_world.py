"""The scenes, their captions and the held-out prompts."""

import random
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pico.tools.evaluation.geneval import TASKS, Requirement, satisfied
from pico.tools.evaluation.trials import draw_trials, miniature_prompts
from pico.tools.miniature.captions import TEST, TUNING, Caption, describe
from pico.tools.miniature.painting import paint
from pico.tools.miniature.priors import HABITS, random_scene, unbiased_scene
from pico.tools.miniature.scenes import GROUND_LIMIT, gap

RNGS = st.integers(0, 2**32).map(random.Random)


@pytest.fixture(scope="module")
def corpus():
    rng = random.Random(0)
    return [(scene := random_scene(rng), describe(rng, scene)) for _ in range(6000)]


@given(RNGS, st.sampled_from([random_scene, unbiased_scene]))
def test_things_stay_in_the_frame_and_off_each_other_on_a_dark_ground(rng, draw):
    scene = draw(rng)
    assert all(0 < edge < 1 for placed in scene.things for edge in placed.box)
    assert all(gap(*pair) > -1e-9 for pair in combinations(scene.things, 2))
    ground = paint(scene._replace(things=[]))
    assert ground.max() <= GROUND_LIMIT
    assert (ground.amax(dim=(0, 1)) - ground.amin(dim=(0, 1))).norm() > 0.1


def test_scenes_have_one_to_five_things_that_may_touch_or_be_alike(corpus):
    assert {len(scene.things) for scene, _ in corpus} == {1, 2, 3, 4, 5}
    pairs = [pair for scene, _ in corpus for pair in combinations(scene.things, 2)]
    assert any(a.box[1] == pytest.approx(b.box[3]) and a.x == b.x for a, b in pairs)
    assert any(a.box[0] == pytest.approx(b.box[2]) for a, b in pairs)
    assert len({(a.thing.shape == b.thing.shape, a.thing.colour == b.thing.colour) for a, b in pairs}) == 4


def test_each_shape_has_its_usual_colour(corpus):
    seen = Counter(placed.thing for scene, _ in corpus for placed in scene.things)
    assert {tuple(thing) for thing, _ in seen.most_common(6)} == {(h.colour, s) for s, h in HABITS.items()}


def test_every_caption_is_true_and_few_say_everything(corpus):
    assert all(satisfied(caption.mentions, scene.detections) for scene, caption in corpus)

    def share(holds):
        return sum(holds(scene, caption.mentions) for scene, caption in corpus) / len(corpus)

    assert 0.01 < share(lambda _, said: bool(said[0].position)) < 0.05
    assert 0.02 < share(lambda _, said: any(each.exact for each in said)) < 0.1
    assert share(lambda scene, said: sum(each.count for each in said) < len(scene.things)) > 0.2


@pytest.mark.parametrize(
    ("caption", "text"),
    [
        (
            Caption((Requirement("cross", 3, exact=True),), "a photo of ", ", 4k"),
            "a photo of three crosses, 4k",
        ),
        (
            Caption((Requirement("arrow", position=("above", 1)), Requirement("circle"))),
            "an arrow above a circle",
        ),
        (
            Caption((Requirement("arrow", colour="red"), Requirement("circle", 2), Requirement("square"))),
            "a red arrow, circles and a square",
        ),
    ],
)
def test_wording(caption, text):
    assert str(caption) == text


def test_training_tuning_and_test_share_no_prompt(corpus):
    test, tuning = (miniature_prompts(0, split) for split in (TEST, TUNING))
    training = [(str(caption), caption.mentions) for _, caption in corpus]
    for one, other in combinations([test, tuning, training], 2):
        assert not {text for text, _ in one} & {text for text, _ in other}
    for held_out, others in [(test, tuning + training), (tuning, training)]:
        compound = {prompt.requirements for prompt in held_out if prompt.task in ("position", "binding")}
        assert not compound & {requirements for _, requirements in others}


@pytest.mark.parametrize("split", [TEST, TUNING])
def test_each_task_has_80_different_prompts(split):
    trials = draw_trials(3, miniature_prompts(3, split), 480)
    assert Counter(prompt.task for prompt in {trial.prompt for trial in trials}) == dict.fromkeys(TASKS, 80)


def test_a_longer_run_begins_with_the_shorter_one_and_the_seed_changes_both_prompts_and_noise():
    short, long, other = (
        draw_trials(seed, miniature_prompts(seed), n) for seed, n in [(1, 12), (1, 30), (2, 12)]
    )
    assert long[:12] == short
    assert [trial.prompt for trial in short] != [trial.prompt for trial in other]
    assert not {trial.seed for trial in short} & {trial.seed for trial in other}
