import pytest
from hypothesis import given
from hypothesis import strategies as st

from pico.pico_core.parsing.parser import parse
from pico.pico_core.roles.check import check_roles
from pico.pico_core.roles.reversal import reverse
from pico.pico_core.roles.risk import Risk, weigh
from pico.pico_core.roles.table import SHIPPED, Counts, load_table

PHRASES = st.sampled_from(
    ["a red ball", "the old man's dog", "(two cats:1.2)", "a ((small) horse)", "an owl"]
)


def reversed_prompt(prompt):
    parsed = parse(prompt)
    return reverse(parsed.prompt, parsed.clauses)


@pytest.mark.parametrize(
    ("counts", "order", "risk"),
    [
        (Counts(5, 0, 5, 5, 5, 0, 0), "default", "low"),
        (Counts(4, 0, 4, 4, 4, 0, 0), "default", "unknown"),
        (Counts(0, 5, 0, 5, 0, 5, 5), "flipped", "high"),
        (Counts(0, 4, 0, 4, 0, 4, 4), "flipped", "unknown"),
        (Counts(50, 50, 50, 100, 50, 50, 50), "tied", "medium"),
        (Counts(0, 0, 0, 0, 0, 0, 0), "unseen", "unknown"),
        (Counts(0, 0, 1, 9, 30, 30, 60), "unseen", "high"),
        (Counts(0, 0, 30, 9, 1, 60, 30), "unseen", "medium"),
        (Counts(0, 0, 300, 9, 300, 600, 600), "unseen", "unknown"),
        (Counts(20, 0, 20, 20, 20, 900, 900), "default", "low"),
    ],
)
def test_risk_needs_evidence(counts, order, risk):
    assert (weigh(counts).order, weigh(counts).risk) == (order, risk)


def test_the_report_gives_the_seven_counts_and_the_reasons(frozen):
    check = check_roles(parse("a boy kicking a ball. A ball chasing a dog."), frozen, "sample")
    assert check.risk is Risk.HIGH
    assert "boy → kick → ball: default, risk low" in check.report
    assert "ball → chase → dog: flipped, risk high" in check.report
    assert "SVO 1, OVS 40, Sxx 1, xVx 54, xxO 8, Oxx 57, xxS 57" in check.report
    assert '"ball" seldom acts: it is the subject in 1 of its 58 uses' in check.report


@pytest.mark.parametrize(
    ("prompt", "risk"),
    [
        ("a ball chasing a dog", "high"),
        ("a horse riding a man", "high"),
        ("a man riding a horse", "low"),
        ("a wombat juggling a quokka", "unknown"),
    ],
)
def test_the_shipped_table(prompt, risk):
    assert check_roles(parse(prompt), load_table(SHIPPED), "shipped").risk == risk


@pytest.mark.parametrize("prompt", ["", "a red apple", "a dog chasing a dog", "一只狗追球"])
def test_a_prompt_is_never_its_own_reverse(frozen, prompt):
    assert check_roles(parse(prompt), frozen, "sample").reversed_prompt == ""


def test_of_triads_that_share_a_noun_the_riskiest_is_reversed(frozen):
    check = check_roles(parse("a ball hitting a window and chasing a dog"), frozen, "sample")
    assert check.reversed_prompt == "a dog hitting a window and chasing a ball"


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("A horse riding an astronaut.", "An astronaut riding a horse."),
        ("a dog chased by a cute red ball, 8k", "a cute red ball chased by a dog, 8k"),
        ("embedding:x, a (ball:1.3) chasing a dog", "embedding:x, a dog chasing a (ball:1.3)"),
        ("a (red ball chasing:1.2) a dog", "a (red dog chasing:1.2) a ball"),
        ("a cat eats a fish while a boy kicks a ball", "a fish eats a cat while a ball kicks a boy"),
    ],
)
def test_reversal_moves_whole_phrases(prompt, expected):
    assert reversed_prompt(prompt) == expected


@given(PHRASES, st.sampled_from(["chasing", "is pulling", "followed by"]), PHRASES)
def test_reversal_swaps_the_phrases_and_nothing_else(first, verb, second):
    template = "masterpiece, {} " + verb + " {}, (bokeh:0.8)"
    assert reversed_prompt(template.format(first, second)) == template.format(second, first)
