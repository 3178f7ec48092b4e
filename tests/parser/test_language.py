from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pico.pico_core.parsing.parser import parse
from pico.tests.parser.outline import outline, words_of

ATTRIBUTES = {
    "a fluffy rug and a triangular wooden shelf": "fluffy rug; triangular wooden shelf",
    "a black and white dog": "black and white dog",
    "a red, white, and blue flag on a pole": "red white and blue flag; pole",
    "an orange cat and a green orange": "orange cat; green orange",
    "a sky blue car and a lime green bus": "sky blue car; lime green bus",
    "a beautiful cute brown teddy bear": "brown teddy bear",
    "a snow covered hill": "snow covered hill",
    "red apple blue vase green bottle": "red apple; blue vase; green bottle",
    "a red apple and a green one": "red apple; green apple",
    "a small keychain and a big set of keys": "small keychain; big set of keys",
}
PREDICATES = {
    "the cup and the plate are blue, the spoon is silver": "blue cup; blue plate; silver spoon",
    "a dog that is brown and a cat which is white": "brown dog; white cat",
    "a deer whose antlers are made of crystal": "deer; crystal antlers",
    "a chair made of oak and a table made out of frosted glass": "oak chair; frosted glass table",
    "a box made of wood holding a rug": "wood box; rug | box holding rug",
    "a door painted red": "red door",
    "a car, red, shiny, near a tree": "red shiny car; tree",
    "A vase on a table. It is green.": "green vase; table",
}
NEGATIONS = {
    "a lake. There are no birds.": "lake",
    "a man without a hat or glasses, wearing a coat": "man; coat | man wearing coat",
    "no hat, blue eyes": "blue eyes",
    "a man who isn't wearing a hat": "man",
    "a cake that isn't pink but blue": "blue cake",
    "a green apple, not red": "green apple",
    "no birds and a red boat": "red boat",
    "a sky without a flock of birds": "sky",
    "a pear instead of an apple": "pear",
}
REPEATS = {
    "a cat on a sofa. The cat is orange.": "orange cat; sofa",
    "a red ball and a blue ball": "red ball; blue ball",
    "the big dog and the small dog": "big dog; small dog",
    "1girl, long hair, blue hair": "1girl; blue long hair",
    "deck shoes and tennis shoes": "deck shoes; tennis shoes",
}
RELATIONS = {
    "a horse riding an astronaut": "horse; astronaut | horse riding astronaut",
    "dog bites man": "dog; man | dog bites man",
    "The mouse was caught by a cat.": "mouse; cat | cat caught mouse",
    "a ball being chased by a dog": "ball; dog | dog chased ball",
    "a girl in a coat holding a kite": "girl; coat; kite | girl holding kite",
    "a man and a woman carry a sofa": "man; woman; sofa | man carry sofa; woman carry sofa",
    "a cat wearing a hat and a dog eating a bone": "cat; hat; dog; bone | cat wearing hat; dog eating bone",
    "A woman sits. She holds a mug.": "woman; mug | woman holds mug",
    "1boy, red cape, holding sword": "1boy; red cape; sword | 1boy holding sword",
    "photo of a man, smoking a pipe": "man; pipe | man smoking pipe",
    "the room has a lamp": "lamp",
    "a dog is not chasing a cat": "dog; cat",
}
NOUN_OR_VERB = {
    "a lamp stands near two teddy bears": "lamp; teddy bears",
    "The cup and the glass plate rest on a tray": "cup; glass plate; tray",
    "a blue rose and a red watch": "blue rose; red watch",
    "a wood dining table and a metal watering can": "wood dining table; metal watering can",
    "The glass bottles clink on a shelf": "glass bottles; shelf",
}
NOT_THINGS = {
    "masterpiece, cowboy shot, red fox, 8k, 85mm, f/1.8, depth of field, soft light": "red fox",
    "a cat on the left of a red top": "cat; red top",
    "oil painting of a swan in the style of Claude Monet, by Jane Doe": "swan",
    "a painting on a wall": "painting; wall",
    "red fox portrait": "red fox",
    "a sign that says “red fox”": "sign",
    "a man in a chef's hat near the dog's bowl": "man; hat; dog; bowl",
    "Rice with red sauce with eggs over the top and orange slices on the side": (
        "rice; red sauce; eggs; orange slices"
    ),
}
CASES = ATTRIBUTES | PREDICATES | NEGATIONS | REPEATS | RELATIONS | NOUN_OR_VERB | NOT_THINGS


@pytest.mark.parametrize("prompt", CASES)
def test_english(prompt):
    assert outline(prompt) == CASES[prompt]


def test_a_compound_is_a_name_and_a_numeral_is_nothing():
    [concept] = parse("three red hot dogs").concepts
    assert (concept.phrase, concept.head, concept.attributes) == ("red hot dogs", "dogs", ("red",))


def test_a_concept_owns_separate_spans():
    prompt = "The car, which is red, passes a tree. The car is shiny."
    assert words_of(parse(prompt).concepts[0], prompt) == ["car", "red", "car", "shiny"]


def test_a_relation_knows_where_its_words_are():
    prompt = "a Ball chased by a (dog:1.2)"
    [relation] = parse(prompt).relations
    assert words_of(relation, prompt) == ["dog", "chased", "Ball"]


def test_every_coloured_shape_is_its_own_query():
    for colour, shape in product(["red", "purple", "white"], ["circle", "square", "triangle", "cross"]):
        name = f"{colour} {shape}"
        concepts = parse(f"a {name}, a {name} and a {name}").concepts
        assert [(concept.phrase, concept.query) for concept in concepts] == [(name, name)] * 3


SALAD = " ".join(CASES).split() + list(",.()\\:\"'_-\n&猫🍎") + ["BREAK", "'s", "embedding:x", "<a:b>"]


@given(st.lists(st.sampled_from(SALAD), max_size=60).map(" ".join) | st.text(max_size=60))
def test_any_text_gives_ordered_spans_inside_it(prompt):
    for concept in parse(prompt).concepts:
        assert concept.phrase and concept.query
        assert list(concept.spans) == sorted(concept.spans)
        assert all(0 <= start < end <= len(prompt) for start, end in concept.spans)
