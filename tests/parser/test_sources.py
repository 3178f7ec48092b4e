"""Finding a prompt's text again, from the conditioning that stock nodes made of it."""

import gc
import weakref

import nodes as stock
import pytest
import torch
from comfy_extras.nodes_flux import CLIPTextEncodeFlux

from pico.nodes.host.text.listening_clip import listening
from pico.nodes.host.text.sources import prompt_in
from pico.tools.miniature.loading import load_flux_clip


@pytest.fixture
def heard(rig):
    return rig.but(clip=listening(rig.clip))


def names_in(conditioning):
    prompt = prompt_in(context for context, _ in conditioning)
    return prompt and prompt.names


def test_the_conditioning_is_the_stock_one(rig, heard):
    ((ours, our_options),), ((theirs, their_options),) = heard.encode("a cross"), rig.encode("a cross")
    assert torch.equal(ours, theirs)
    assert our_options.keys() == their_options.keys()
    assert type(rig.clip) is not type(heard.clip)


def test_it_survives_clip_skip_and_later_conditioning_nodes(heard):
    skipped = heard.but(clip=stock.CLIPSetLastLayer().set_last_layer(heard.clip, -2)[0])
    (placed,) = stock.ConditioningSetArea().append(skipped.encode("a red cross"), 64, 64, 0, 0, 1.0)
    assert names_in(placed) == ["red cross"]


def test_nodes_that_build_their_own_conditioning_are_heard(heard):
    encoding, _ = heard.clip.encode_from_tokens(heard.clip.tokenize("a red cross"), return_pooled=True)
    assert names_in([[encoding, {}]]) == ["red cross"]


def test_joined_texts_are_read_as_one(heard):
    first, second = heard.encode("a white cross"), heard.encode("a green arrow")
    for joined in (first + second, stock.ConditioningConcat().concat(first, second)[0]):
        assert names_in(joined) == ["white cross", "green arrow"]


def test_a_blend_is_no_prompt(heard):
    first, second = heard.encode("a white cross"), heard.encode("a green arrow")
    assert names_in(stock.ConditioningAverage().addWeighted(first, second, 0.5)[0]) is None
    assert names_in(stock.ConditioningZeroOut().zero_out(first)[0]) is None


@pytest.mark.parametrize(
    ("clip_l", "t5", "name"), [("a circle", "a cross", "cross"), ("a circle", "", "circle")]
)
def test_of_two_texts_the_main_encoders_counts(clip_l, t5, name):
    assert names_in(CLIPTextEncodeFlux.execute(listening(load_flux_clip()), clip_l, t5, 3.5)[0]) == [name]


def test_the_parsers_edits_travel_with_its_conditioning(heard):
    assert names_in(heard.but(parser_inputs={"concepts": "- circle"}).positive) == ["blue square"]


def test_remembering_keeps_no_encoding_alive(heard):
    encodings = [weakref.ref(each[0][0]) for each in (heard.encode("a cross"), heard.but().positive)]
    gc.collect()
    assert [encoding() for encoding in encodings] == [None, None]
