import pytest

from pico.pico_core.control.method import Hints
from pico.pico_core.parsing.choice import choose_concepts
from pico.pico_core.parsing.parser import parse


@pytest.mark.parametrize(
    ("prompt", "pairs"),
    [
        ("a blue apple and a green vase on a white table", {("blue apple", "green vase")}),
        ("a white bathroom with a pink toilet", set()),
        ("1girl, white shirt, yellow eyes", {("white shirt", "yellow eyes")}),
        ("a dog wearing sunglasses and red boots", {("sunglasses", "red boots")}),
        ("a man in a navy suit and a woman in a red dress", {("man", "woman"), ("navy suit", "red dress")}),
        ("2girls BREAK miku, aqua hair BREAK ganyu, red hat", {("miku, aqua hair", "ganyu, red hat")}),
    ],
)
def test_only_concepts_of_one_kind_compete(prompt, pairs):
    concepts = choose_concepts(parse(prompt)).concepts
    assert len(concepts) > 1
    rivals = Hints([concept.kind for concept in concepts]).rivals.triu(diagonal=1)
    found = {(concepts[a].phrase, concepts[b].phrase) for a, b in rivals.nonzero().tolist()}
    assert found == pairs
