import pytest

from pico.pico_core.parsing.parser import parse
from pico.pico_core.roles.triads import caption_triads
from pico.tools.roles.scene_graphs import Labelled, accuracy, graph_triads


@pytest.mark.parametrize(
    ("caption", "expected"),
    [
        ("Two dogs chased the balls.", ["dog chase ball"]),
        ("a horse being ridden by children", ["child ride horse"]),
        ("fishermen held their nets", ["fisherman hold net"]),
        ("1girl, solo, holding sword", ["girl hold sword"]),
        ("a man playing tennis", ["man play tennis"]),
        ("a coat worn by a woman", ["woman wear coat"]),
        ("the shirt that a boy is wearing", ["boy wear shirt"]),
        ("a hill covered in snow", ["snow cover hill"]),
        ("snow-capped mountains", ["snow cap mountain"]),
        ("a girl trying to touch sheep", ["girl touch sheep"]),
        ("a man about to catch a frisbee", ["man catch frisbee"]),
        ("a bird holding onto a banana", ["bird hold banana"]),
        ("a horse and a dog sniffing each other", ["dog sniff horse", "horse sniff dog"]),
        ("a cat eating a fish. A cat eats a fish.", ["cat eat fish"]),
        ("a <b>cat</b> &amp; a dog eating<br/>a fish", ["cat eat fish", "dog eat fish"]),
        ("a bike parked by a wall", []),
        ("a dog takes a nap", []),
        ("a boy doing a trick", []),
        ("a bus turning left", []),
        ("in the park a dog is running", []),
        ("a large covered bridge", []),
        ("a man has a hat", []),
        ("a cat sitting on a sofa", []),
        ("a dog is not chasing a ball", []),
    ],
)
def test_triads_are_lemmas_of_verbs_with_direct_objects(caption, expected):
    assert sorted(map(" ".join, caption_triads(caption))) == expected


def test_a_clause_with_an_unseen_object_is_no_relation_between_concepts():
    parsed = parse("a man holding a racket and playing tennis")
    assert [relation.patient for relation in parsed.relations] == ["racket"]
    assert [clause.patient for clause in parsed.clauses] == ["racket", "tennis"]


def test_the_score_against_scene_graphs_counts_misses_and_inventions():
    graphs = {
        "men riding race horses": "( men , ride , race horses ) , ( men , is , 2 ) , ( men , on , horses )",
        "a man in a hat": "( man , wear , hat ) , ( man , sit on , bench )",
        "a girl in a coat": "( girl , wear , coat )",
        "a cat eating a fish": "( cat , have , fish )",
    }
    score = accuracy(Labelled(caption, graph_triads(graph), True) for caption, graph in graphs.items())
    assert score == pytest.approx((3, 1 / 2, 1 / 3, 0.4))
