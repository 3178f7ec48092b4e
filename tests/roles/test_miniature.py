import random

import pytest
import torch

from pico.pico_core.roles.captions.counting import count_captions
from pico.pico_core.roles.triads import Triad
from pico.tools.miniature.painting import paint
from pico.tools.roles import training, world
from pico.tools.roles.fixes import FIXES, flipped_triads, try_fix
from pico.tools.roles.judge import Outcome, judge
from pico.tools.roles.model import load_image_encoder
from pico.tools.roles.rendering import TRIADS, asking_for, relation_rig, sample


def test_the_judge_reads_roles_from_true_pictures():
    rng = random.Random(0)
    for triad in rng.sample(TRIADS, 12):
        scene = world.stage(triad, rng)
        other_verb = rng.choice([verb for verb in world.VERBS if verb != triad.verb])
        assert judge(paint(scene), triad) is Outcome.RIGHT
        assert judge(paint(scene), triad.reversed()) is Outcome.SWAPPED
        assert judge(paint(scene), triad._replace(verb=other_verb)) is Outcome.MISPLACED
        assert judge(paint(scene._replace(things=scene.things[:1])), triad) is Outcome.ONE
    assert judge(paint(scene._replace(things=[])), TRIADS[0]) is Outcome.NONE


def test_the_counter_reads_every_wording_of_the_corpus():
    for triad, caption in random.Random(0).sample(sorted(set(world.corpus())), 400):
        assert list(count_captions([caption]).triads) == [triad]


@pytest.fixture(scope="module")
def relations():
    with torch.inference_mode():
        return relation_rig()


def test_the_batch_gives_what_the_stock_sampler_gives(relations):
    rig = asking_for(relations, Triad("dog", "chase", "ball"))
    batch = sample(rig, [3, 4], rig.positive, rig.negative)
    torch.testing.assert_close(batch[1:], rig.sample_stock(4)["samples"], atol=1e-3, rtol=0)


def test_flipped_prompts_fail_more_often_and_the_negative_saves_some(relations):
    def right(name, triads):
        outcomes = [try_fix(FIXES[name], relations, triad, 1, load_image_encoder()) for triad in triads]
        return outcomes.count([Outcome.RIGHT])

    flipped = flipped_triads(held_out=False)[::3]
    plain = right("plain", flipped)
    assert right("plain", [triad.reversed() for triad in flipped]) >= plain + 8
    assert right("early_negative", flipped) > plain


def test_training_writes_weights_that_load(tmp_path):
    with torch.inference_mode(False):
        training.train_clip(tmp_path, steps=2)
        training.train_unet(tmp_path, steps=2)
    rig = asking_for(relation_rig(tmp_path), TRIADS[0]).but(steps=2)
    assert load_image_encoder(tmp_path)(sample(rig, [0], rig.positive, rig.negative)).isfinite().all()
