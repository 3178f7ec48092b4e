import unicodedata

import pytest
from comfy.sd1_clip import escape_important, token_weights, unescape_important
from hypothesis import given, settings
from hypothesis import strategies as st

from pico.pico_core.parsing.parser import parse
from pico.pico_core.parsing.syntax import MAX_CHARACTERS, read_prompt
from pico.pico_core.parsing.weights import MAX_NESTING, weighted_segments
from pico.tests.parser.outline import outline, words_of


@settings(max_examples=500)
@given(st.lists(st.sampled_from(["(", ")", "\\(", "\\)", ":", ":1.5", "2", " ", "ab", "\\"])).map("".join))
def test_weights_are_read_as_the_host_reads_them(prompt):
    hosts = [
        (unescape_important(text), weight) for text, weight in token_weights(escape_important(prompt), 1.0)
    ]
    ours = [
        (unescape_important(escape_important(prompt[start:end])), weight)
        for start, end, weight in weighted_segments(prompt)
    ]
    assert ours == hosts


@pytest.mark.parametrize(
    "prompt",
    [
        "A RED APPLE AND A BLUE VASE!!!",
        "a (red:1.3) apple and a (((blue) vase):0.8)",
        "a (red apple:1.2 and a [blue] vase",
        "red_apple, blue_vase",
        "red apple\r\nblue vase\r\n",
        "- red apple\n- blue vase",
        "1. red apple\n2. blue vase",
        "a red\napple and a\nblue vase",
        "\ufeff  a red\u00a0apple\t&  a blue\u200b vase ,, ",
        "a “red” apple and a ‘blue’ vase…",
        "a **red** 🍎 apple and a blue vase ✨❤️",
        "ｒｅｄ ａｐｐｌｅ，ｂｌｕｅ ｖａｓｅ",
        "embedding:style, red apple BREAK blue vase<lora:green_cat:0.7>",
        "red apple,embedding:dog, blue vase, (birds:-1), (cat:0)",
        "red apple.blue vase",
    ],
)
def test_a_prompt_as_typed_reads_like_a_clean_one(prompt):
    assert outline(prompt) == "red apple; blue vase"


def test_either_apostrophe():
    assert outline("a cat that isn’t red") == outline("a cat that isn't red") == "cat"


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_accents(form):
    assert outline(unicodedata.normalize(form, "a pink piñata")) == "pink piñata"


def test_a_booru_name_keeps_its_escaped_parentheses():
    prompt = r"1girl, ganyu_\(genshin_impact\), blue hair"
    girl, ganyu, _ = parse(prompt).concepts
    assert (girl.phrase, girl.query) == ("1girl", "girl")
    assert (ganyu.phrase, ganyu.query) == (r"ganyu \(genshin impact\)", "ganyu")
    assert words_of(ganyu, prompt) == [r"ganyu_\(genshin_impact\)"]


def test_plain_text_has_no_markup():
    prompt = r"embedding:x, (blue_hair:1.2) BREAK ganyu \(game\), <lora:a:1>, ((hat))"
    assert read_prompt(prompt).plain == "blue hair, ganyu (game), hat"


def test_the_limit_of_length():
    assert outline("a cat".ljust(MAX_CHARACTERS)) == "cat"
    with pytest.raises(ValueError, match="50,001 characters"):
        parse("a cat".ljust(MAX_CHARACTERS + 1))


def test_the_limit_of_nesting():
    assert outline("(" * MAX_NESTING + "cat" + ")" * MAX_NESTING) == "cat"
    for depth in (MAX_NESTING + 1, 20_000):
        with pytest.raises(ValueError, match="more than 32 deep"):
            parse("(" * depth + "cat" + ")" * depth)
