"""Text encoder nodes that put a template or pictures round the user's words."""

import pytest
import torch
from comfy_extras.nodes_lumina2 import CLIPTextEncodeLumina2
from comfy_extras.nodes_qwen import TextEncodeQwenImageEdit, TextEncodeQwenImageEditPlus
from comfy_extras.nodes_zimage import TextEncodeZImageOmni

from pico.nodes.host.text.conditioning import encode
from pico.nodes.host.text.listening_clip import listening
from pico.nodes.host.text.sources import prompt_in
from pico.tests.transformers.stock import SEQUENCES, by_explicit_softmax
from pico.tests.transformers.test_edit import assert_as_reference, paper

IMAGE = torch.rand(1, 56, 168, 3, generator=torch.Generator().manual_seed(0))
SLOT = "<|vision_start|><|image_pad|><|vision_end|>"
CHAT = "<|im_start|>system\nYou paint a green horse.<|im_end|>\n<|im_start|>user\n{}<|im_end|>\n"
NODES = {
    "plain": encode,
    "typed chat": lambda clip, text: encode(clip, CHAT.format(text)),
    "edit": lambda clip, text: TextEncodeQwenImageEdit.execute(clip, text, image=IMAGE)[0],
    "edit plus": lambda clip, text: TextEncodeQwenImageEditPlus.execute(clip, text, None, IMAGE, IMAGE)[0],
    "edit plus, no image": lambda clip, text: TextEncodeQwenImageEditPlus.execute(clip, text)[0],
    "lumina": lambda clip, text: CLIPTextEncodeLumina2.execute(clip, text, "superior")[0],
    "omni": lambda clip, text: TextEncodeZImageOmni.execute(clip, text, image1=IMAGE)[0],
}
# With the number of tokens that follow the user's words.
CASES = [
    ("QwenImage", "edit", 5),
    ("QwenImage", "edit plus", 5),
    ("QwenImage", "edit plus, no image", 5),
    ("QwenImage", "typed chat", 2),
    ("Krea2", "plain", 5),
    ("Krea2", "edit plus", 5),
    ("ZImage", "lumina", 5),
    ("ZImage", "omni", 6),
    ("ZImage", "typed chat", 7),
]


def heard(conditioning):
    return prompt_in(context for context, _ in conditioning)


@pytest.mark.parametrize(("name", "node", "after"), CASES)
def test_only_the_users_words_are_parsed_and_they_are_found_among_the_tokens(family, node, after):
    conditioning = NODES[node](listening(family.clip), family.prompt)
    prompt, first = heard(conditioning), conditioning[0][0].shape[1] - after - 7
    assert prompt.parse.prompt.typed == family.prompt
    assert prompt.names == ["red circle", "blue square"]
    assert prompt.tokens.concepts == ((first + 1, first + 2), (first + 5, first + 6))
    assert prompt.tokens.content == tuple(range(first, first + 7))


@pytest.mark.parametrize("name", ["QwenImage", "Krea2"])
def test_the_control_acts_on_the_words_that_follow_the_pictures(family, name):
    positive = NODES["edit plus"](listening(family.clip), family.prompt)
    pictures = positive[0][0].shape[1] - 12
    assert pictures > 200
    reference = by_explicit_softmax(family.model, SEQUENCES[name].shifted(pictures))
    assert_as_reference(family, paper(family, concepts=heard(positive)), reference, positive=positive)


@pytest.mark.parametrize("name", ["QwenImage"])
def test_a_picture_that_the_user_mentions_is_no_concept(family):
    text = "the red cat from Picture 1 and the blue dog in image 2"
    assert heard(NODES["edit plus, no image"](listening(family.clip), text)).names == ["red cat", "blue dog"]


@pytest.mark.parametrize("name", ["QwenImage"])
@pytest.mark.parametrize(
    ("text", "template"), [(f"a red cat Picture 1: {SLOT}", "{}"), ("a red cat", f"{{}}{SLOT}")]
)
def test_words_before_a_picture_are_heard_but_not_located(family, text, template):
    clip = listening(family.clip)
    tokens = clip.tokenize(text, images=[IMAGE], llama_template=CHAT.format(template))
    prompt = heard(clip.encode_from_tokens_scheduled(tokens))
    assert (prompt.names, prompt.tokens) == (["red cat"], None)


@pytest.mark.parametrize("name", ["Krea2"])
def test_an_image_given_as_generate_text_gives_it_is_passed_on(family):
    ours, stock = (clip.tokenize("a cat", image=IMAGE) for clip in (listening(family.clip), family.clip))
    assert len(ours["qwen3vl_4b"][0]) == len(stock["qwen3vl_4b"][0])
