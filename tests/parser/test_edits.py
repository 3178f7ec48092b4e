"""The concepts box, when the prompt is not the one that it was written for."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pico.pico_core.parsing import phrase_finder as search
from pico.pico_core.parsing.overrides import format_as_edits
from pico.tests.parser.test_characters import CASTS
from pico.tests.parser.test_choice import choose, phrases
from pico.tests.parser.test_language import CASES

GIRLS = "2girls, hatsune miku, aqua hair, white dress, kagamine rin, blonde hair"


@pytest.mark.parametrize(
    ("box", "expected", "note"),
    [
        ("- touhou", ["red apple", "vase"], "do not apply to this prompt: - touhou."),
        ("+ moon\n- vase", ["red apple"], "do not apply to this prompt: moon."),
        ("app", ["red apple", "vase"], "do not apply to this prompt: app."),
        ("vase\nvase\napple", ["vase", "apple"], "do not apply to this prompt: vase (again)."),
        ("red apple + hat\nvase", ["red apple", "vase"], "do not apply to this prompt: hat."),
        ("green apple\nvase", ["red apple", "vase"], '"green apple" now means "red apple"'),
        ("- green apple", ["red apple", "vase"], "do not apply to this prompt: - green apple."),
        ("vase", ["vase"], "as the concepts box lists others: red apple."),
    ],
)
def test_what_does_not_apply_is_noted(box, expected, note):
    choice = choose("a red apple and a vase", box)
    assert [concept.phrase for concept in choice.concepts] == expected
    assert note in choice.report()


def test_a_phrase_keeps_its_own_words_before_another_takes_them_for_a_namesake():
    assert phrases("a red apple and a blue apple", "green apple\nred apple") == ["blue apple", "red apple"]


@pytest.mark.parametrize(("query", "used"), [("fruit", "fruit"), ("green fruit", "red apple")])
def test_a_query_goes_with_the_words_that_it_was_written_for(query, used):
    assert choose("a red apple", f"green apple = {query}").concepts[0].query == used


@given(st.sampled_from([*CASES, *CASTS]))
def test_the_edit_button_changes_nothing_and_lets_new_things_in(prompt):
    concepts = choose(prompt).concepts
    box = format_as_edits(concepts)
    assert choose(prompt, box).concepts == concepts
    assert phrases(f"{prompt}. A purple giraffe.", box) == [
        *(each.phrase for each in concepts),
        "purple giraffe",
    ]


@pytest.mark.parametrize(
    ("prompt", "box", "expected"),
    [
        ("1girl, hatsune miku, red hat", "- hatsune miku", ["1girl", "red hat"]),
        ("1girl, hatsune miku, red hat", "- 1girl", ["hatsune miku", "red hat"]),
        ("1girl, hatsune miku, red hat", "1girl\nhatsune miku", ["1girl", "hatsune miku"]),
        (GIRLS, "- dress", ["hatsune miku, aqua hair", "kagamine rin, blonde hair"]),
        (GIRLS, "- kagamine rin + blonde hair", ["hatsune miku, aqua hair, white dress"]),
        (GIRLS, "+ miku + aqua hair", ["miku, aqua hair", "white dress", "kagamine rin, blonde hair"]),
    ],
)
def test_a_line_reaches_one_name_or_tag_of_a_character(prompt, box, expected):
    assert phrases(prompt, box) == expected


def test_listed_words_keep_their_kind_and_count():
    hats, _ = choose("a man wearing two red hats", "hats\nman").concepts
    assert (hats.kind.value, hats.count) == ("part", 2)


@pytest.mark.parametrize("name", ["cafe table", "Café_Table", "the (table:1.2)"])
def test_masks_and_the_box_share_one_matcher(rig, name):
    prompt = "a cat and a café table"
    assert rig.but(prompt=prompt).concepts.named(name, "masks_for") == [1]
    assert phrases(prompt, f"- {name}") == ["cat"]


def test_equal_lines_search_the_prompt_once(monkeypatch):
    searches = []
    occurrences = search.PhraseFinder._occurrences
    monkeypatch.setattr(
        search.PhraseFinder, "_occurrences", lambda *args: searches.append(1) or occurrences(*args)
    )
    assert len(phrases("a red cat, " * 500, "cat\n" * 500, limit=500)) == 500
    assert len(searches) == 1
