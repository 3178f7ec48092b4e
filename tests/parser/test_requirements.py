"""What a prompt requires: each concept's kind, count and colours, and the positions."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pico.pico_core.concepts import Side, concept_at
from pico.pico_core.parsing.choice import choose_concepts
from pico.pico_core.parsing.parser import parse

KINDS = {
    "a blue apple and a green hat": "apple; hat",
    "a cat and a green hat": "cat; hat",
    "a dog and green shoes": "dog; shoes",
    "a dog wearing a green hat": "dog; hat of dog",
    "a hat on a dog's head": "hat of dog; dog",
    "a girl holding a hat": "girl; hat",
    "a man in a coat and a scarf, and a woman with a red bonnet": (
        "man; coat of man; scarf of man; woman; bonnet of woman"
    ),
    "a boy wearing headphones": "boy; headphones of boy",
    "1girl, red shoes on the floor": "1girl; shoes; floor as setting",
    "1girl, bonnet, eyepatch, hair bun, hair flower, ahoge": (
        "1girl; bonnet of 1girl; eyepatch of 1girl; bun of 1girl; flower of 1girl; ahoge of 1girl"
    ),
    "1girl, rabbit ears, one eye closed, bandaid on face": (
        "1girl; ears of 1girl; eye of 1girl; bandaid of 1girl"
    ),
    "A woman reads. A straw hat shades her face.": "woman; hat of woman",
    "a car with red wheels": "car; wheels of car",
    "a blue apple and a green table": "apple; table",
    "a blue apple on a green table": "apple; table as setting",
    "a lamp above a table": "lamp; table",
    "a table with two chairs": "table; chairs",
    "a table with a cup on it": "table as setting; cup",
    "a man wearing a hat and a coat and a red car": "man; hat of man; coat of man; car",
    "a wooden floor and a fabric rug": "floor; rug",
    "a glass of milk and a bar of soap": "milk; soap",
    "a fox in a snowy forest, blue sky": "fox; forest as setting; sky as setting",
    "a fox, with a barn in the background": "fox; barn as setting",
}
COUNTS = {
    "three red circles": [3],
    "a photo of four broccolis": [4],
    "2 cats and one dog": [2, 1],
    "a cat, and dogs": [None, None],
    "two sheep, three knife": [2, 3],
    "a single rose and a dozen eggs": [1, 12],
    "half a dozen eggs": [6],
    "a pair of swans and a trio of ducks": [2, 3],
    "a pair of boots and a pair of scissors": [None, None],
    "two slices of pizza": [2],
    "two bowls of apples": [None],
    "three phones next to one pear": [3, 1],
    "two or three cats, about ten birds, several dogs": [None, None, None],
    "a 747 jet, a two story house, a five year old girl": [None, None, None],
    "2girls, 6+boys": [2, None],
    "Two dogs run. The dogs are brown.": [2],
}
COLOURS = {
    "a navy blue car": ("blue",),
    "a reddish brown fox": ("brown",),
    "a black and white dog": ("black", "white"),
    "a black-and-white dog": ("black", "white"),
    "a red, white, and blue flag": ("red", "white", "blue"),
    "the car is dark red": ("red",),
    "a red-haired girl": (),
    "a glass of orange juice": (),
    "an orange": (),
    "a colorful bird": (),
}
POSITIONS = {
    "a dog right of a teddy bear": "dog right of bear",
    "a sports ball left of an umbrella": "ball left of umbrella",
    "a dog on the left side of a cat": "dog left of cat",
    "The cup is to the right-hand side of the book.": "cup right of book",
    "To the left of a red vase stands a blue lamp": "lamp left of vase",
    "the cat is to the dog's right": "cat right of dog",
    "a cat with a dog to its left": "dog left of cat",
    "a cup on top of a book": "cup above book",
    "a cake with a cherry on top": "cherry above cake",
    "a lamp hanging over a table": "lamp above table",
    "a ball underneath a chair": "ball below chair",
    "a backpack on the bottom of a giraffe": "backpack below giraffe",
    "a girl in a hat holding a cup on the right of a tree": "girl right of tree",
    "an apple left of a pear and above a banana": "apple left of pear; apple above banana",
    "a dog on the left and a cat on the right": "dog left of picture; cat right of picture; dog left of cat",
    "On the left, a dog. On the right, a cat.": "dog left of picture; cat right of picture; dog left of cat",
    "left: a dog, right: a cat": "dog left of picture; cat right of picture; dog left of cat",
    "a dog, on the left, a cat, on the right": "dog left of picture; cat right of picture; dog left of cat",
    "a moon at the top of the frame": "moon above picture",
    "a man looking to the left, a tattoo on the left arm": "",
    "a dog right next to a cat, from above": "",
    "two dogs fighting over a bone": "",
    "a man wearing a coat over a shirt": "",
    "the dog is not left of the cat": "",
    "a cat on a sofa": "",
    "a knight by a tree, with a sword in his right hand": "",
    "a woman on a roof, looking at the city below": "",
    "a man in a hat with a pom-pom on top": "",
    "A can lies from upper right to lower left.": "",
    "A desk. Sitting on top of a book is a tiny cat.": "cat above book",
    "the left girl is smiling": "girl left of picture",
    "A woman smiles. The light falls on the left.": "",
    "a woman, soft shadow on the right": "",
    "a woman, a window, on the left a soft glow": "",
    "a man with a beard to the left of a dog": "man left of dog",
    '{"subject": "a dog", "position": "on the left"}': "dog left of picture",
}


@pytest.mark.parametrize("prompt", KINDS)
def test_kinds_come_from_the_context(prompt):
    concepts = parse(prompt).concepts

    def described(concept):
        if concept.kind.value == "part":
            return f"{concept.head} of {concept_at(concept.owner, concepts).head}"
        return concept.head + " as setting" * (concept.kind.value == "setting")

    assert "; ".join(map(described, concepts)) == KINDS[prompt]


@pytest.mark.parametrize("prompt", COUNTS)
def test_only_a_stated_count_is_required(prompt):
    assert [concept.count for concept in parse(prompt).concepts] == COUNTS[prompt]


@pytest.mark.parametrize("prompt", COLOURS)
def test_colours(prompt):
    assert parse(prompt).concepts[0].colours == COLOURS[prompt]


def positions(prompt, box=""):
    found = choose_concepts(parse(prompt), box).positions
    return "; ".join(
        f"{p.concept.head} {p.side.value} {p.other.head if p.other else 'picture'}" for p in found
    )


@pytest.mark.parametrize("prompt", POSITIONS)
def test_positions_as_people_phrase_them(prompt):
    assert positions(prompt) == POSITIONS[prompt]


@pytest.mark.parametrize(
    "prompt", ["a black man", "a blonde woman", "two red pandas", "a golden retriever", "a cup of green tea"]
)
def test_a_colour_word_in_a_name_or_of_a_person_is_no_paint(prompt):
    assert [concept.colours for concept in parse(prompt).concepts if concept.colours] == []


def test_positions_follow_the_concepts_box():
    assert positions("a red dog left of a cat", "dog\ncat") == "dog left of cat"
    assert positions("a red dog left of a cat", "- cat") == ""


NOUNS = ["tie", "dining table", "tv remote", "hot dog", "traffic light", "bear", "sink", "orange", "person"]
THINGS = st.tuples(
    st.sampled_from(["a", "two", "4"]), st.sampled_from(["", "red", "brown"]), st.sampled_from(NOUNS)
)


@given(st.lists(THINGS, min_size=2, max_size=2, unique_by=lambda thing: thing[2]), st.sampled_from(Side))
def test_any_two_things_keep_their_counts_colours_and_position(things, side):
    first, second = (f"{number} {colour} {noun}{'s' * (number != 'a')}" for number, colour, noun in things)
    choice = choose_concepts(parse(f"a photo of {first} {side.value} {second}"))
    assert [(c.kind.value, c.count, c.colours) for c in choice.concepts] == [
        ("subject", {"a": None, "two": 2, "4": 4}[number], tuple(colour.split()) * (noun != "person"))
        for number, colour, noun in things
    ]
    assert [(p.concept, p.side, p.other) for p in choice.positions] == [
        (choice.concepts[0], side, choice.concepts[1])
    ]
