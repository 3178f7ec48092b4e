"""Token positions, checked against the tokens that ComfyUI itself makes."""

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from pico.nodes.concept_parser import ConceptParser
from pico.nodes.host.text.tokens import locate_concepts
from pico.pico_core.parsing.choice import choose_concepts
from pico.pico_core.parsing.parser import parse
from pico.tests.parser.encoders import build_sd1_clip

NOISE = [
    "masterpiece",
    "embedding:three",
    "embedding:missing",
    "embedding:name_\\(v2\\)",
    "(embedding:three:1.2)",
    "<lora:red_cat:0.7>",
    "BREAK",
    "“8k” 🍎",
    "红色",
    "(best quality:1.4)",
    "highly detailed, " * 12,
]
WRAPPERS = ["{}", "({})", "(({}))", "({}:1.3)", "(({}:0.9):1.1)", "[{}]"]
COLOURS = ["red", "TURQUOISE", "black-and-white"]
NOUNS = ["apple", "Piñata", "pin\u0303ata", "t-shirt", "hippopotamus", "ganyu \\(genshin impact\\)"]


@st.composite
def things(draw):
    """The text of a tag, and the words of its concept."""
    colour, noun = draw(st.sampled_from(COLOURS)), draw(st.sampled_from(NOUNS))
    marked = draw(st.sampled_from(WRAPPERS)).format(colour) + draw(st.sampled_from([" ", "_", "  "])) + noun
    return "a " + draw(st.sampled_from(WRAPPERS[:-1])).format(marked), colour + noun.replace("\\", "")


def decoded(clip, name, prompt, positions):
    tokens = [token for chunk in clip.tokenize(prompt)[name] for token, _ in chunk]
    return "".join(clip.tokenizer.clip_l.decode([tokens[position] for position in positions]).split())


def located(clip, prompt, box=""):
    concepts = choose_concepts(parse(prompt), box, limit=32).concepts
    return locate_concepts(clip, prompt, concepts, encoded_length=77 * len(clip.tokenize(prompt)["l"]))


@given(
    tags=st.lists(things() | st.sampled_from(NOISE).map(lambda text: (text, None)), max_size=16),
    separator=st.sampled_from([", ", " , ", ",\n"]),
)
def test_positions_decode_to_the_words_of_their_concept(sdxl_clip, tags, separator):
    prompt = separator.join(text for text, _ in tags)
    positions = located(sdxl_clip, prompt)
    expected = ["".join(words.lower().replace("n\u0303", "ñ").split()) for _, words in tags if words]
    for name in ("l", "g"):
        found = [decoded(sdxl_clip, name, prompt, each).rstrip(",") for each in positions.concepts]
        assert found == expected
    assert {position for each in positions.concepts for position in each} <= set(positions.content)


def test_a_concept_can_straddle_two_chunks(sd1_clip):
    positions = located(sd1_clip, "art " * 72 + ", a red apple")
    assert positions.concepts == ((75, 78),)
    assert positions.content == (*range(1, 76), 78)


def test_each_vector_of_an_embedding_takes_a_position(sd1_clip):
    positions = located(sd1_clip, "embedding:three blue apple")
    assert (positions.concepts, positions.content) == (((4, 5),), (1, 2, 3, 4, 5))


def test_an_embedding_that_the_encoder_drops_takes_none(sdxl_clip):
    _, with_embedding, _ = ConceptParser.execute(sdxl_clip, "embedding:old blue apple").result
    _, without, _ = ConceptParser.execute(sdxl_clip, "blue apple").result
    assert with_embedding.tokens == without.tokens
    apple_in_clip_g = (0, without.tokens.concepts[0][-1], slice(768, None))
    assert torch.allclose(with_embedding.encodings[0][apple_in_clip_g], without.encodings[0][apple_in_clip_g])


def test_without_an_embeddings_folder_the_name_is_text():
    clip, prompt = build_sd1_clip(None), "embedding:three blue apple"
    assert decoded(clip, "l", prompt, located(clip, prompt).concepts[0]) == "blueapple"


def test_token_zero_is_content_though_it_also_pads(sdxl_clip):
    prompt = "a cat !⁉"
    tokens = [token for token, _ in sdxl_clip.tokenize(prompt)["g"][0]]
    assert tokens[3] == tokens[-1] == 0
    assert 3 in located(sdxl_clip, prompt).content


@pytest.mark.parametrize(
    ("prompt", "phrase"), [("一只红色的猫和一只蓝色的狗", "红色的猫"), ("Синий пёс", "пёс")]
)
def test_phrases_in_other_scripts(sd1_clip, prompt, phrase):
    [positions] = located(sd1_clip, prompt, phrase).concepts
    assert decoded(sd1_clip, "l", prompt, positions) == phrase
