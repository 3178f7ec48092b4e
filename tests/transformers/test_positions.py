"""Token positions, decoded with each family's real tokenizer."""

import pytest
import torch
from comfy.supported_models_base import ClipTarget
from comfy.text_encoders import flux, sd3_clip
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from safetensors.torch import save_file

from pico.nodes.concept_parser import ConceptParser
from pico.tools.harness.transformer_architectures import FAMILIES, random_clip

T5 = ("t5xxl", "t5xxl")
# The tokens of each encoding in order: their key, and the attribute that holds their tokenizer.
STREAMS = {
    "Flux": [T5],
    "SD3": [("l", "clip_l"), T5],
    "ZImage": [("qwen3_4b", "qwen3_4b")],
    "QwenImage": [("qwen25_7b", "qwen25_7b")],
    "Anima": [T5],
    "Flux2": [("qwen3_4b", "qwen3_4b")],
    "Krea2": [("qwen3vl_4b", "qwen3vl_4b")],
    "Chroma": [("t5xxl", "clip_t5xxl")],
}
NOISE = [
    "masterpiece",
    "<lora:red_cat:0.7>",
    "BREAK",
    "“8k” 🍎",
    "红色",
    "(best quality:1.4)",
    "highly detailed, " * 12,
]
NOUNS = ["apple", "Café", "t-shirt", "hippopotamus", "ganyu \\(genshin impact\\)"]


@st.composite
def things(draw):
    """The text of a tag, and the words of its concept."""
    colour, noun = (
        draw(st.sampled_from(["red", "TURQUOISE", "black-and-white"])),
        draw(st.sampled_from(NOUNS)),
    )
    marked = draw(st.sampled_from(["{}", "({})", "({}:1.3)"])).format(colour)
    return f"a {marked}{draw(st.sampled_from([' ', '_', '  ']))}{noun}", colour + noun


def letters(text):
    """A token may hold a bracket or a comma beside its word."""
    return "".join(filter(str.isalpha, text.lower()))


def decoded(clip, streams, prompt, box=""):
    """The words at each concept's positions."""
    conditioning, parsed, _ = ConceptParser.execute(clip, prompt, box, max_concepts=32).result
    tokens = clip.tokenize(prompt)
    row = [
        (getattr(clip.tokenizer, owner), t) for key, owner in streams for part in tokens[key] for t, _ in part
    ]
    if tokens.keys() & {"qwen25_7b", "qwen3vl_4b"}:  # These encoders cut off the system prompt.
        row = row[-conditioning[0][0].shape[1] :]
    return [
        "".join(
            letters(tokenizer.decode([row[at][1] for at in positions if row[at][0] is tokenizer]))
            for tokenizer in dict.fromkeys(tokenizer for tokenizer, _ in row)
        )
        for positions in parsed.tokens.concepts
    ]


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    tags=st.lists(things() | st.sampled_from(NOISE).map(lambda text: (text, None)), max_size=8),
    separator=st.sampled_from([", ", " , ", ",\r\n"]),
    start=st.sampled_from(["", "\n", " "]),
)
def test_positions_decode_to_the_words_of_their_concept(family, name, tags, separator, start):
    prompt = start + separator.join(text for text, _ in tags)
    expected = [letters(words) * len(STREAMS[name]) for _, words in tags if words]
    assert decoded(family.clip, STREAMS[name], prompt) == expected


@pytest.mark.parametrize(("name", "first"), [("ZImage", 3), ("QwenImage", 0), ("Flux2", 3), ("Krea2", 0)])
@pytest.mark.parametrize("word", ["user", "assistant", "color"])
def test_a_word_of_the_chat_template_is_found_in_the_prompt(family, word, first):
    positions = ConceptParser.execute(family.clip, word, word)[1].tokens
    assert (positions.concepts, positions.content) == (((first,),), (first,))


def test_flux_2s_other_text_encoders(mistral):
    klein_9b = random_clip(ClipTarget(flux.KleinTokenizer8B, flux.klein_te(model_type="qwen3_8b")))
    for clip, key in ((mistral, "mistral3_24b"), (klein_9b, "qwen3_8b")):
        words = decoded(clip, [(key, key)], "“8k” 🍎, a (red:1.2) apple,\na blue hippopotamus")
        assert words == ["redapple", "bluehippopotamus"]


def test_a_prompt_may_bring_its_own_chat_template(rig_of):
    prompt = "<|im_start|>system\nBe apt.<|im_end|>\n<|im_start|>user\na red apple<|im_end|>\n"
    assert decoded(rig_of("QwenImage").clip, STREAMS["QwenImage"], prompt, "red apple") == ["redapple"]


@pytest.mark.parametrize("name", ["ZImage", "QwenImage"])
def test_an_llm_has_tokens_for_chinese(family, name):
    assert decoded(family.clip, STREAMS[name], "红色 猫，蓝色 狗", "蓝色 狗") == ["蓝色狗"]


def test_a_concept_that_t5_cannot_spell_is_reported(rig_of):
    _, parsed, report = ConceptParser.execute(rig_of("Flux").clip, "red apple 猫 pear", "猫\npear").result
    assert parsed.tokens.concepts[0] == ()
    assert 'no tokens for "猫"' in report
    assert "pear" not in report.splitlines()[-1]


@pytest.mark.parametrize(
    ("left_out", "streams"),
    [(["t5"], STREAMS["SD3"][:1]), (["clip_l", "clip_g"], [T5]), (["clip_l"], STREAMS["SD3"])],
)
def test_sd3_may_lack_some_of_its_encoders(left_out, streams):
    clip = random_clip(ClipTarget(sd3_clip.SD3Tokenizer, sd3_clip.sd3_clip(**dict.fromkeys(left_out, False))))
    assert decoded(clip, streams, "very " * 80 + ", a red apple") == ["redapple" * len(streams)]


def test_the_vectors_of_an_embedding_take_positions_in_an_llm(tmp_path):
    clip = random_clip(FAMILIES["ZImage"].encoder, str(tmp_path))
    clip.tokenizer.qwen3_4b.embedding_size = 32  # the thin encoder's width
    save_file({"qwen3_4b": torch.ones(3, 32)}, tmp_path / "style.safetensors")
    assert ConceptParser.execute(clip, "embedding:style blue apple")[1].tokens.concepts == ((6, 7),)
