import pytest
import torch
from nodes import CLIPTextEncode

from pico.nodes.concept_parser import ConceptParser

LONG = "masterpiece, best quality, " * 20 + "a (blue:1.3) apple and a green vase"


@pytest.mark.parametrize("encoder", ["sd1_clip", "sdxl_clip"])
@pytest.mark.parametrize("prompt", ["", "embedding:three, a ((red)) fox BREAK <lora:x:1>", LONG])
def test_conditioning_is_that_of_the_stock_node(request, encoder, prompt):
    clip = request.getfixturevalue(encoder)
    [(ours, our_extras)], parsed, _ = ConceptParser.execute(clip, prompt).result
    [[(stock, stock_extras)]] = CLIPTextEncode().encode(clip, prompt)
    assert torch.equal(ours, stock)
    assert our_extras.keys() == stock_extras.keys()
    assert torch.equal(our_extras["pooled_output"], stock_extras["pooled_output"])
    assert parsed.encodings[0] is ours


def test_outputs_for_a_usual_prompt(sd1_clip):
    output = ConceptParser.execute(sd1_clip, "a (green:1.2) cross, a white triangle and a purple square")
    _, parsed, report = output.result
    assert report == "green cross\nwhite triangle\npurple square"
    assert output.ui["text"] == [report]
    assert parsed.text == "a green cross, a white triangle and a purple square"
    assert [concept.query for concept in parsed.concepts] == report.splitlines()
    assert parsed.tokens.concepts == ((2, 3), (6, 7), (10, 11))
    assert parsed.tokens.content == tuple(range(1, 12))


@pytest.mark.parametrize(
    ("prompt", "words"),
    [
        ('{"subject": "a red fox",\n "lens-mm": 85, "props": ["two hats"]}', ["red fox", "hats"]),
        ("1girl, hatsune_miku, @jroe --ar 2:3", ["1girl hatsune_miku"]),
        ("a dog to the left of a red vase", ["dog", "red vase"]),
    ],
)
def test_a_concepts_tokens_spell_its_words(sdxl_clip, prompt, words):
    parsed = ConceptParser.execute(sdxl_clip, prompt)[1]
    tokens = [token for token, _ in sdxl_clip.tokenize(prompt)["l"][0]]
    decode = sdxl_clip.tokenizer.clip_l.tokenizer.decode
    spelt = ["".join(decode([tokens[at] for at in own]).split()) for own in parsed.tokens.concepts]
    assert spelt == ["".join(each.split()) for each in words]


def test_a_prompt_with_no_concepts_says_why(sd1_clip):
    _, parsed, report = ConceptParser.execute(sd1_clip, "masterpiece, 8k").result
    assert parsed.concepts == parsed.tokens.concepts == ()
    assert report.startswith("# No concepts")


def test_the_box_and_the_limit_reach_the_output(sd1_clip):
    prompt = "ohwx man in a navy suit and a hat"
    _, parsed, report = ConceptParser.execute(sd1_clip, prompt, "+ ohwx man = man", max_concepts=2).result
    assert [concept.query for concept in parsed.concepts] == ["man", "navy suit"]
    assert "limit of 2: hat" in report


def test_bad_inputs_are_named(sd1_clip):
    with pytest.raises(ValueError, match="no text encoder"):
        ConceptParser.execute(None, "a cat")
    with pytest.raises(ValueError, match="no engine 'spacy'"):
        ConceptParser.execute(sd1_clip, "a cat", engine="spacy")


def test_an_api_call_needs_only_clip_and_prompt():
    inputs = ConceptParser.INPUT_TYPES()
    assert list(inputs["required"]) == ["clip", "prompt"]
    assert list(inputs["optional"]) == ["concepts", "engine", "max_concepts"]
