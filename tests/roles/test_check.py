from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pico.pico_core.parsing.parser import parse
from pico.pico_core.roles.advice import describe_counts, reason
from pico.pico_core.roles.check import check_roles
from pico.pico_core.roles.reversal import reverse
from pico.pico_core.roles.risk import Evidence, Risk, weigh
from pico.pico_core.roles.table import Counts, shipped_table

PHRASES = st.sampled_from(
    ["a red ball", "the old man's dog", "(two cats:1.2)", "a ((small) horse)", "an owl"]
)


def reversed_prompt(prompt):
    parsed = parse(prompt)
    return reverse(parsed.prompt, parsed.clauses)


@pytest.mark.parametrize(
    ("counts", "risk"),
    [
        (Counts(5, 0, 5, 5, 5, 0, 0), "low"),
        (Counts(4, 0, 4, 4, 4, 0, 0), "unknown"),
        (Counts(0, 5, 0, 5, 0, 5, 5), "high"),
        (Counts(0, 4, 0, 4, 0, 4, 4), "unknown"),
        (Counts(50, 50, 50, 100, 50, 50, 50), "medium"),
        (Counts(0, 0, 0, 0, 0, 0, 0), "unknown"),
        (Counts(0, 0, 1, 9, 30, 30, 60), "medium"),
        (Counts(0, 1, 1, 9, 30, 30, 60), "high"),
        (Counts(1, 1, 1, 9, 30, 30, 60), "medium"),
        (Counts(0, 0, 30, 9, 1, 600, 30), "unknown"),
        (Counts(0, 0, 300, 9, 300, 600, 600), "unknown"),
        (Counts(20, 0, 20, 20, 20, 900, 900), "low"),
        (Counts(10**9, 10**10, 10**10, 10**11, 10**10, 10**10, 10**10), "high"),
    ],
)
def test_risk_needs_evidence(counts, risk):
    assert weigh(counts).risk == risk


def test_findings_come_riskiest_first(frozen):
    check = check_roles(parse("a boy kicking a ball. A ball chasing a dog."), frozen)
    assert [(each.clause, each.evidence) for each in check.findings] == [
        ("a ball chasing a dog", Evidence.REVERSE_IS_USUAL),
        ("a boy kicking a ball", Evidence.USUAL_ORDER),
    ]
    assert check.risk is Risk.HIGH
    assert describe_counts(check.findings[0]) == [
        'Captions with "a ball chasing a dog": 1. With the reverse: 40.',
        '"ball" acts in 1 and is acted on in 57.',
        '"dog" acts in 57 and is acted on in 8.',
        '"chase" is the action in 54.',
    ]


@pytest.mark.parametrize("evidence", Evidence)
def test_every_finding_has_a_reason_that_names_its_clause(frozen, evidence):
    [finding] = check_roles(parse("a ball chasing a dog"), frozen).findings
    assert '"a ball chasing a dog"' in reason(finding._replace(evidence=evidence))


@pytest.mark.parametrize(
    ("prompt", "clauses"),
    [
        ("masterpiece, a (red ball:1.3) chasing a happy dog, oil painting", ["a dog chasing a ball"]),
        ("an old man ridden by two white horses", ["a man riding horses"]),
        ("a girl holding an umbrella while a pizza eats a man", ["a man eating a pizza"]),
        ("a horse riding a man. A hat wearing a woman.", ["a man riding a horse", "a woman wearing a hat"]),
        ("a horse riding a man, and a man riding a horse", []),
        ("a mother hugging a child", []),
    ],
)
def test_only_the_bare_reverse_of_a_risky_clause_is_avoided(prompt, clauses):
    assert sorted(check_roles(parse(prompt), shipped_table()).to_avoid) == clauses


@pytest.mark.parametrize(
    "prompt", ["a mother hugging a child", "a nurse helping a man", "a dog licking a boy"]
)
def test_a_person_as_the_object_is_no_risk(prompt):
    assert check_roles(parse(prompt), shipped_table()).risk is Risk.UNKNOWN


def test_ordinary_prompts_keep_their_negative():
    prompts = Path(__file__).with_name("ordinary_prompts.txt").read_text("utf-8").splitlines()
    checks = [check_roles(parse(prompt), shipped_table()) for prompt in prompts]
    assert sum(bool(check.findings) for check in checks) >= 0.9 * len(prompts)
    assert sum(bool(check.to_avoid) for check in checks) <= len(prompts) * 2 / 40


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
    assert check_roles(parse(prompt), shipped_table()).risk == risk


@pytest.mark.parametrize("prompt", ["", "a red apple", "a dog chasing a dog", "一只狗追球"])
def test_a_prompt_is_never_its_own_reverse(frozen, prompt):
    assert check_roles(parse(prompt), frozen).reversed_prompt == ""


def test_of_triads_that_share_a_noun_the_riskiest_is_reversed(frozen):
    check = check_roles(parse("a ball hitting a window and chasing a dog"), frozen)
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
