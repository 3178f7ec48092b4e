import pytest

from pico.pico_core.lora.characters import find_characters, label
from pico.pico_core.parsing.choice import choose_concepts
from pico.pico_core.parsing.parser import parse

GIRLS = "a girl with red hair on the left, a girl with black hair and a red dress on the right, a dog"
PLURAL = "two girls, one with red hair and one with blue hair"
TAGS = "2girls, hatsune miku, blue hair, twintails, kagamine rin, blonde hair, hair bow, outdoors"


def characters(prompt, *names, **options):
    choice = choose_concepts(parse(prompt))
    return find_characters(names, choice.concepts, choice.positions, **options)


@pytest.mark.parametrize(
    ("prompt", "names", "expected"),
    [
        ("photo of ohwx man and sks woman", ["woman", "OHWX"], ["sks woman", "ohwx man"]),
        (
            GIRLS,
            ["red hair", "black"],
            ["girl, red hair on the left", "girl, black hair, red dress on the right"],
        ),
        (GIRLS, ["girl on the right"], ["girl, black hair, red dress on the right"]),
        (PLURAL, ["blue hair", "the girl with red hair"], ["girls, blue hair", "girls, red hair"]),
        ("two girls", ["right girl", "left"], ["girls on the right", "girls on the left"]),
        ("a girl and a girl", ["left girl", "right girl"], ["girl on the left", "girl on the right"]),
        (TAGS, ["rin"], ["kagamine rin, blonde hair, hair bow"]),
        ("a man in a top hat and a woman", ["top hat"], ["man, top hat"]),
    ],
)
def test_a_name_is_any_word_that_only_one_character_has(prompt, names, expected):
    found = characters(prompt, *names)
    assert [label(found.all[who]) for who in found.owners] == expected
    assert found.owners == list(range(len(names)))


def test_subjects_without_a_lora_follow_and_so_do_the_rest_of_a_group():
    assert [each.name for each in characters(GIRLS, "dog").all][0::2] == [
        "dog",
        "girl, black hair, red dress",
    ]
    assert [each.name for each in characters(PLURAL, "red").all] == ["girls, red hair", "girls, blue hair"]


def test_one_character_may_have_two_loras_but_each_of_a_group_gets_its_own():
    assert characters(GIRLS, "black hair", "dog", "dress").owners == [0, 1, 0]
    assert characters("two girls", "girl", "girls").owners == [0, 1]
    with pytest.raises(ValueError, match="more LoRAs for 'girls' than the 2"):
        characters("two girls", "girl", "girl", "girl")


@pytest.mark.parametrize(("name", "count"), [("cat", 0), ("girl", 2), ("red", 2), ("left cat", 0)])
def test_a_name_that_fits_none_or_several_lists_the_choices(name, count):
    with pytest.raises(ValueError, match=f"fits {count} concepts.*red hair on the left; girl, black.*; dog"):
        characters(GIRLS, name)
    assert characters(GIRLS, name, "dog", strict=False).owners == [None, 0]
