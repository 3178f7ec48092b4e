import json

import pytest

from pico.pico_core.drawing.sheet import MAX_TILES


def panel(output):
    """As strict JSON: the frontend drops a whole message that holds a NaN."""
    return json.loads(json.dumps(output.ui, allow_nan=False))["pico"][0]


@pytest.mark.parametrize(
    ("prompt", "marked"),
    [
        ("😀 a (red:1.2) circle,\n a blue square", [("red", 0), ("circle", 0), ("blue square", 1)]),
        ("", []),
    ],
)
def test_the_prompt_is_whole_and_its_concepts_are_marked(rig, prompt, marked):
    pieces = panel(rig.but(prompt=prompt).parsed)["prompt"]
    assert "".join(piece["text"] for piece in pieces) == prompt
    assert [(piece["text"], piece["concept"]) for piece in pieces if piece["concept"] is not None] == marked


def test_the_parsers_notes_are_shown_but_not_copied(rig):
    shown = panel(rig.but(prompt="a red circle, no birds").parsed)
    assert shown["editable"] == "# To drop a concept, change its + to -\n+ red circle"
    assert shown["lines"] == [{"text": "Negated, so never boosted: birds.", "concept": None}]


def test_unscored_seeds_are_shown_exactly_up_to_the_limit(rig):
    shown = panel(rig.but(prompt="masterpiece", ratio=MAX_TILES + 1).score(2**64 - 1))
    assert shown["ranking"][0] == {
        "seed": "18446744073709551615",
        "score": "–",
        "peaks": [],
        "outcome": "Not previewed",
        "passed": False,
        "preview": None,
    }
    assert len(shown["ranking"]) == MAX_TILES
    assert [line["text"][:9] for line in shown["lines"]] == ["No search", "The best "]


def test_each_finding_of_a_batch_has_its_concept(rig):
    latent = {"samples": rig.latent["samples"].repeat(2, 1, 1, 1)}
    output = rig.sample(model=rig.control(), latent_image=latent)
    about = [line["concept"] for line in panel(output)["lines"] if line["concept"] is not None]
    assert sorted(about) == [0] * 4 + [1] * 4
    assert len(output.ui["images"]) == 1
