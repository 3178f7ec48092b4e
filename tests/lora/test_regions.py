"""On maps with the published CLIPSeg's range: 0.70 to 0.92 on a thing, and 0.39 for an absent one."""

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from pico.pico_core.checking.requirements import requirements_of
from pico.pico_core.lora.attention import Change, regional_attention
from pico.pico_core.lora.characters import find_characters
from pico.pico_core.lora.following import Following
from pico.pico_core.lora.identity import Search
from pico.pico_core.lora.regions import expected_regions, regions_of
from pico.pico_core.lora.report import troubles
from pico.pico_core.parsing.choice import choose_concepts
from pico.pico_core.parsing.parser import parse
from pico.pico_core.segmenting.heat_maps import HeatMaps
from pico.tests.reference import explicit_attention

RED, BLUE, GREY = (200, 30, 30), (30, 60, 220), (120, 120, 120)
HAIR = "a girl with red hair and a girl with blue hair"


def box(left, right, top=8, bottom=60):
    mask = torch.zeros(64, 64, dtype=torch.bool)
    mask[top:bottom, left:right] = True
    return mask


LEFT, RIGHT, HEADS = box(6, 22), box(42, 58), box(0, 64, 8, 20)


class Scene:
    def __init__(self, prompt, *names):
        choice = choose_concepts(parse(prompt))
        characters = find_characters(names, choice.concepts, choice.positions)
        self.search = Search(characters, requirements_of(choice.concepts, choice.positions, prompt))
        self.following = Following(characters, {}, (64, 64))

    def show(self, colours=(GREY, GREY), **things):
        """Gives the side that each LoRA is on."""
        maps = [
            0.13 + 0.6 * things[query] if query in things else torch.full((64, 64), 0.39)
            for query in self.search.queries
        ]
        picture = torch.tensor(GREY, dtype=torch.uint8).repeat(64, 64, 1)
        for body, colour in zip((LEFT, RIGHT), colours, strict=True):
            picture[body & HEADS] = torch.tensor(colour, dtype=torch.uint8)
        self.following.see(self.search, picture, HeatMaps(torch.stack(maps)[None].logit(), None))
        return ["L" if r[LEFT].mean() > 0.9 else "R" if r[RIGHT].mean() > 0.9 else "?" for r in self.regions]

    @property
    def regions(self):
        return self.following.regions()


@pytest.mark.parametrize(("hair", "sides"), [((RED, BLUE), ["L", "R"]), ((BLUE, RED), ["R", "L"])])
def test_two_girls_are_told_apart_by_their_hair(hair, sides):
    scene = Scene(HAIR, "red hair", "blue hair")
    assert scene.show(girl=LEFT | RIGHT) == ["L", "R"]  # Nothing shows yet.
    assert show_hair(scene, hair) == sides
    assert scene.show(girl=LEFT | RIGHT) == sides  # and a preview that tells nothing changes nothing
    assert scene.show() == sides


def show_hair(scene, colours):
    return scene.show(colours, girl=LEFT | RIGHT, hair=(LEFT | RIGHT) & HEADS)


def test_or_by_what_only_one_of_them_has():
    scene = Scene("a girl with a hat and a girl with a scarf", "hat", "scarf")
    assert scene.show(girl=LEFT | RIGHT, hat=RIGHT & HEADS) == ["R", "L"]


def test_a_stated_side_decides():
    scene = Scene("a girl with red hair on the right and a girl with blue hair on the left", "red", "blue")
    assert scene.regions[0, :, -8:].min() == 1 and scene.regions[0, :, :8].max() == 0
    assert show_hair(scene, (RED, BLUE)) == ["R", "L"]


def test_two_that_touch_are_cut_apart_and_that_is_reported():
    scene = Scene("two girls", "right", "left")
    assert scene.show(girls=box(6, 58)) == ["R", "L"]
    assert all("is a guess" in line.text for line in troubles(scene.following)) and scene.following.guessed


def test_a_slip_of_the_segmenter_does_not_swap_established_characters():
    scene = Scene("a woman and a man", "woman", "man")
    for _ in range(3):
        scene.show(woman=LEFT, man=RIGHT)
    assert scene.show(man=LEFT) == ["L", "R"]


def test_a_region_covers_named_clothes_and_leaves_a_character_without_a_lora_alone():
    scene, cape = Scene("a woman in a cape and a man", "woman"), box(20, 38, 30, 60)
    scene.show(woman=LEFT, man=box(46, 62), cape=cape)
    assert scene.regions[0][LEFT | cape].min() > 0.99 and scene.regions[0][box(46, 62)].max() < 0.01


def test_a_character_that_is_never_found_keeps_off_the_other_and_is_reported():
    scene = Scene("a woman and a man", "woman", "man")
    scene.show(woman=LEFT)
    assert scene.regions[1][LEFT].max() == 0 < scene.regions[1][RIGHT].min()
    assert [line.text[:20] for line in troubles(scene.following)] == ['"man" was not found,']


@given(
    st.lists(st.tuples(st.integers(0, 60), st.integers(0, 30), st.integers(0, 50)), min_size=1, max_size=4)
)
def test_regions_never_add_up_to_more_than_one_lora(boxes):
    bodies = torch.stack([box(left, left + width, top, top + 14) for left, width, top in boxes])
    regions = regions_of(bodies, expected_regions([None] * len(boxes), (64, 64)))
    assert regions.min() >= 0 and regions.sum(dim=0).max() <= 1 + 1e-5
    assert regions.where(bodies & (bodies.sum(dim=0) == 1), 1).min() > 0.5


@given(st.integers(0, 1000), st.integers(1, 3))
def test_each_pixel_reads_the_keys_and_values_of_its_own_mix_of_loras(seed, loras):
    torch.manual_seed(seed)
    q, (k, v) = torch.randn(2, 3, 8), torch.randn(2, 2, 5, 8)
    changes = [Change(*torch.randn(2, 2, 5, 8), torch.rand(2, 3, 1)) for _ in range(loras)]
    result = regional_attention(q, k, v, 2, changes)
    for pixel in range(3):
        keys = k + sum(each.keys * each.mask[:, [pixel]] for each in changes)
        values = v + sum(each.values * each.mask[:, [pixel]] for each in changes)
        expected = explicit_attention(q[:, [pixel]], keys, values, 2, torch.ones(2, 1, 5))
        torch.testing.assert_close(result[:, [pixel]], expected, atol=1e-4, rtol=1e-4)
