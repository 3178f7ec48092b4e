"""GenEval's rules, and prompt files in its form."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pico.tools.evaluation.geneval import OPPOSITE, Detection, Requirement, relations, satisfied
from pico.tools.evaluation.prompt_files import can_be_judged, read_prompts

BOXES = st.builds(
    lambda x, y, width, height: (x, y, x + width, y + height),
    *[st.integers(0, 100)] * 2,
    *[st.integers(1, 50)] * 2,
)
RECORDS = [
    {
        "prompt": "two clocks",
        "include": [{"class": "clock", "count": 2}],
        "exclude": [{"class": "clock", "count": 3}],
    },
    {
        "prompt": "a café cat above a tv remote",
        "include": [
            {"class": "tv remote", "count": 1},
            {"class": "cat", "count": 1, "position": ["above", 0]},
        ],
    },
    {"prompt": "a pink cow", "include": [{"class": "cow", "count": 1, "color": "pink"}]},
]


def seen(label, colour="red", x=0):
    return Detection(label, frozenset([colour]), (x, 0, x + 10, 10))


@given(BOXES, BOXES)
def test_relations_turn_round_with_the_boxes(one, other):
    assert {OPPOSITE[name] for name in relations(one, other)} == relations(other, one)


@pytest.mark.parametrize(
    ("x", "y", "expected"),
    [
        (5, 0, {"right of"}),
        (4, 0, set()),  # (4 - 0.1 × 20) / 4 does not exceed 0.5.
        (0, -30, {"above"}),
        (-30, 30, {"left of", "below"}),
        (15, 30, {"below"}),
        (0, 0, set()),
    ],
)
def test_the_rule_for_positions(x, y, expected):
    assert relations((x, y, x + 10, y + 10), (0, 0, 10, 10)) == expected


@given(st.integers(2, 4), st.integers(0, 6))
def test_a_stated_count_must_be_exact_and_an_unstated_one_need_not(wanted, there):
    things = [seen("cat")] * there + [seen("dog")]
    assert satisfied([Requirement("cat", wanted, exact=True)], things) == (there == wanted)
    assert satisfied([Requirement("cat")], things) == (there > 0)


def test_one_detection_serves_one_requirement():
    wanted = [Requirement("cat"), Requirement("cat", colour="red")]
    assert not satisfied(wanted, [seen("cat")])
    assert satisfied(wanted, [seen("cat"), seen("cat", "blue")])


def test_the_thing_in_the_right_colour_must_be_the_one_in_the_right_place():
    wanted = [Requirement("cat", colour="red", position=("left of", 1)), Requirement("dog")]
    assert not satisfied(wanted, [seen("cat", "blue", 0), seen("dog", x=30), seen("cat", "red", 60)])
    assert satisfied(wanted, [seen("cat", "red", 0), seen("dog", x=30), seen("cat", "blue", 60)])


@pytest.mark.parametrize(
    ("name", "encoding", "newline"), [("a.jsonl", "utf-8", "\n"), ("a.txt", "utf-8-sig", "\r\n")]
)
def test_genevals_file(tmp_path, name, encoding, newline):
    text = "\n".join(json.dumps(record, ensure_ascii=False) for record in RECORDS) + "\n\n"
    (tmp_path / name).write_text(text, encoding, newline=newline)
    prompts = read_prompts(tmp_path / name)
    assert [prompt.text for prompt in prompts] == [record["prompt"] for record in RECORDS]
    assert [prompt.task for prompt in prompts] == ["count", "position", "colour"]
    assert [prompt.requirements for prompt in prompts] == [
        (Requirement("clock", 2, exact=True),),
        (Requirement("remote"), Requirement("cat", position=("above", 0))),
        (Requirement("cow", colour="pink"),),
    ]


@pytest.mark.parametrize(
    "line",
    [
        "a cat",
        "[]",
        '{"prompt": "a cat"}',
        '{"prompt": 1, "include": []}',
        '{"prompt": "a", "include": [{"class": "cat", "count": 0}]}',
        '{"prompt": "a", "include": [{"class": "cat", "count": 1, "position": ["above", 3]}]}',
        '{"prompt": "a", "include": [], "exclude": [{"class": "dog", "count": 1}]}',
    ],
)
def test_a_bad_record_is_named_by_its_line(tmp_path, line):
    (tmp_path / "a.jsonl").write_text(f"{json.dumps(RECORDS[0])}\n\n{line}")
    with pytest.raises(ValueError, match="line 3, is not a GenEval record"):
        read_prompts(tmp_path / "a.jsonl")


def test_plain_text_gives_counts_and_positions(tmp_path):
    (tmp_path / "a.txt").write_text("two red cars left of a bench\nthree wine glasses\na cat on the left")
    assert [prompt.requirements for prompt in read_prompts(tmp_path / "a.txt")] == [
        (Requirement("car", 2, True, "red", ("left of", 1)), Requirement("bench")),
        (Requirement("wine glass", 3, True),),
        (),
    ]


def test_what_the_detector_cannot_judge_is_set_apart(tmp_path):
    (tmp_path / "a.txt").write_text("a grey cat and a woman\na dragon and a cat\na wooden chair\n8k")
    prompts = read_prompts(tmp_path / "a.txt")
    assert prompts[0].requirements == (Requirement("cat", colour="gray"), Requirement("person"))
    assert [can_be_judged(prompt, {"cat", "person", "chair"}) for prompt in prompts] == [
        True,
        False,
        False,
        False,
    ]
