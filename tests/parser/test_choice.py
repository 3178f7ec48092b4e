"""The report and the concepts box."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pico.pico_core.parsing.choice import MAX_CONCEPTS, choose_concepts
from pico.pico_core.parsing.overrides import MAX_BOX_CHARACTERS
from pico.pico_core.parsing.parser import parse
from pico.tests.parser.outline import words_of
from pico.tests.parser.test_characters import CASTS
from pico.tests.parser.test_language import CASES

PRODUCT = (
    "studio photo of a (matte blue:1.3) apple and a green glass vase on a white marble table, soft light"
)
ANIME = (
    "masterpiece, 2girls, cafe BREAK hatsune_miku, aqua hair, (white dress:1.2) BREAK "
    r"ganyu \(genshin impact\), blue hair, black jacket, <lora:flat_color:0.7>"
)
BOOK = (
    "An elderly fisherman, whose raincoat is bright yellow, sits beside a small black-and-white dog. "
    "There are no birds. Behind them a red lighthouse rises…"
)
CLIENT = "photo of ohwx man in a (navy suit:1.1) and sks woman in a red dress, hotel lobby"


def choose(prompt, box="", **options):
    return choose_concepts(parse(prompt), box, **options)


def phrases(prompt, box="", **options):
    return [concept.phrase for concept in choose(prompt, box, **options).concepts]


def test_a_product_shot():
    assert choose(PRODUCT).report() == (
        "matte blue apple\ngreen glass vase\nwhite marble table\n# Setting: white marble table."
    )


def test_characters_own_the_tags_of_their_sections():
    report = choose(ANIME).report()
    assert report.splitlines()[:2] == [
        "hatsune miku + aqua hair + white dress = girl, aqua hair, white dress",
        r"ganyu \(genshin impact\) + blue hair + black jacket = girl, blue hair, black jacket",
    ]
    assert "reads <lora:flat_color:0.7> as plain text" in report
    assert "reads BREAK as plain text" in report


def test_one_character_keeps_its_clothes_apart():
    prompt = "1girl BREAK hatsune miku, red hat BREAK cat, blue bow"
    assert phrases(prompt) == ["1girl, hatsune miku", "red hat", "cat", "blue bow"]


def test_a_book_illustration():
    assert choose(BOOK).report().splitlines() == [
        "elderly fisherman",
        "bright yellow raincoat",
        "small black-and-white dog",
        "red lighthouse",
        "# Parts: bright yellow raincoat (elderly fisherman).",
        "# Negated, so never boosted: birds.",
    ]


@pytest.mark.parametrize(
    ("prompt", "note"),
    [
        ("", "No concepts: the prompt has no words"),
        ("masterpiece, 8k", "No concepts: the parser found no visible thing"),
        ("un chat noir et un chien blanc", "knows only English: un chat noir et un chien blanc"),
        ("a fox, 红色的猫", "knows only English: 红色的猫"),
        ("a red fox 红色的猫", "knows only English: 红色的猫"),
        (CLIENT, "no attribute: lobby"),
        ("2girls, red hat, blue hat", "To give each character its own tags"),
        ("1girl, touhou, hkan, by jane doe", "may not be things: hkan, touhou, by jane doe."),
        ("three red circles", "Counts: 3 red circles."),
        ("a dog left of a cat", "Positions: dog left of cat."),
        ("a dog ADDCOL a cat", "reads ADDCOL as plain text"),
        ("a dog --no cat", 'reads what follows "--no" as wanted'),
        ('{"subject": "a dog"}', "Read as JSON"),
        ("a {red|blue} car", "reads {red|blue} as plain text"),
        ("a [cat:dog:0.5]", "reads [cat:dog:0.5] as plain text"),
    ],
)
def test_the_report_says_what_was_not_used(prompt, note):
    assert note in choose(prompt).report()


def test_a_noun_that_is_used_is_not_also_reported_as_unused():
    assert "Not used" not in choose("1girl, blue hair, hair between eyes, green eyes").report()


@given(
    st.lists(st.sampled_from([*CASES, *CASTS, PRODUCT, ANIME, BOOK, CLIENT]), min_size=1, max_size=2).map(
        ". ".join
    )
)
def test_the_report_pasted_into_the_box_changes_nothing(prompt):
    choice = choose(prompt, limit=32)
    assert choose(prompt, choice.report(), limit=32).concepts == choice.concepts


@pytest.mark.parametrize(
    ("box", "expected"),
    [
        ("- table", ["matte blue apple", "green glass vase"]),
        ("+ soft light\n-vase", ["soft light", "matte blue apple", "white marble table"]),
        ("glass vase\n\n# not the table\napple", ["glass vase", "apple"]),
        ("A (Matte_Blue:1.3) apple, the vase", ["matte blue apple", "vase"]),
    ],
)
def test_lines_replace_add_and_drop(box, expected):
    assert phrases(PRODUCT, box) == expected


def test_a_query_can_differ_from_its_phrase():
    concepts = choose(CLIENT, "+ ohwx man = man").concepts
    assert [concept.query for concept in concepts] == ["man", "navy suit", "sks woman", "red dress"]
    assert words_of(concepts[0], CLIENT) == ["ohwx", "man"]


def test_a_shared_tag_goes_to_the_character_that_it_follows():
    prompt = "miku, long hair, rin, long hair"
    rin, miku = choose(prompt, "rin + hair = blonde girl\nmiku + hair = teal girl").concepts
    assert (miku.spans, rin.spans) == (((0, 4), (11, 15)), ((17, 20), (27, 31)))


@pytest.mark.parametrize(
    ("prompt", "phrase", "words"),
    [
        ("一只红色的猫和一只蓝色的狗", "蓝色的狗", list("蓝色的狗")),
        ("Красная кошка и синий пёс", "красная кошка", ["Красная", "кошка"]),
        ("un éléphant rose", "elephant rose", ["éléphant", "rose"]),
        ("लाल सेब और नीला फूलदान", "लाल सेब", ["लाल", "सेब"]),
    ],
)
def test_the_box_works_in_any_language(prompt, phrase, words):
    [concept] = choose(prompt, f"{phrase} = pet").concepts
    assert (words_of(concept, prompt), concept.query) == (words, "pet")


@pytest.mark.parametrize(
    ("box", "message"),
    [
        ("apple =", "should read"),
        ("apple, vase = fruit", "both commas and ="),
        ("+", "names no phrase"),
        ("a" * (MAX_BOX_CHARACTERS + 1), "5,001 characters"),
    ],
)
def test_a_mistake_in_the_box_is_named(box, message):
    with pytest.raises(ValueError, match=message):
        choose(PRODUCT, box)


def test_past_the_limit_plain_things_go_first_and_are_listed():
    prompt = "a bowl, a fork, a red cup, a spoon, a dog and a blue plate"
    assert choose(prompt, limit=4).report().splitlines() == [
        "bowl",
        "red cup",
        "dog",
        "blue plate",
        "# Left out, past the limit of 4: fork, spoon.",
    ]
    assert phrases(prompt, "+ spoon", limit=2) == ["spoon", "bowl"]


@pytest.mark.parametrize(
    "clutter",
    [
        "blue eyes, long eyelashes, red lips, white shirt, green tie, pink skirt, black boots, gold earrings",
        "lush foliage, tall grass, green moss, blue sky, white clouds, misty hills, calm lake, wet sand",
    ],
)
def test_subjects_come_before_parts_and_settings(clutter):
    chosen = phrases(f"1girl, {clutter}, cat, umbrella")
    assert len(chosen) == MAX_CONCEPTS
    assert {"1girl", "cat", "umbrella"} <= set(chosen)


def test_the_place_that_a_prompt_opens_with_is_kept():
    assert phrases("a bedroom with a red bed, a blue lamp and a green chair", limit=2) == [
        "bedroom",
        "red bed",
    ]
