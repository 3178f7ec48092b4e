"""Six jobs that users bring, on a small SD 1.5 with random weights."""

import pytest
import torch
from torch.nn import functional

from pico.pico_core.segmenting.heat_maps import HeatMaps
from pico.tests.compat.parts import LEFT, LONG, PATCHES, RIGHT, with_controlnet
from pico.tests.spies import same


class Finds:
    """Sees the queries that hold any of the given words in the middle of the image, and no other."""

    def __init__(self, *words):
        self.words, self.queries = words, set()

    def embed(self, text):
        return torch.ones(2)

    def segment(self, images, queries):
        self.queries.update(queries)
        peaks = torch.tensor(
            [2.0 if any(word in query for word in self.words) else -6.0 for query in queries]
        )
        logits = functional.pad(peaks.view(1, -1, 1, 1).repeat(len(images), 1, 6, 6), [1] * 4, value=-6)
        return HeatMaps(logits, torch.ones(len(images), 2))


def phrases(rig):
    return [concept.phrase for concept in rig.concepts.concepts]


def test_a_product_shot(sd15):
    rig = sd15.but(
        prompt="studio photo of a (matte blue:1.3) apple and a green glass vase on a white marble table, "
        "85mm, soft light"
    )
    assert phrases(rig) == ["matte blue apple", "green glass vase", "white marble table"]
    assert same(rig.sample_stock(model=rig.control(strength=0)), rig.sample_stock())
    edited = rig.but(parser_inputs={"concepts": "- table"})
    assert len(edited.sample(model=edited.control())[1]) == 2


def test_two_characters(sd15):
    rig = sd15.but(
        prompt="masterpiece, 2girls, cafe BREAK hatsune_miku, aqua hair, (white dress:1.2) BREAK "
        r"ganyu \(genshin impact\), blue hair, black jacket, <lora:flat_color:0.7>",
        negative_prompt=LONG,
        sampler_name="euler_ancestral",
    )
    assert len(phrases(rig)) == 2
    assert "lora" in rig.parsed[2]
    assert "overlap" in rig.sample(model=rig.control(segmenter=Finds("hair")))[2]
    _, masks, report = rig.sample(model=rig.control(masks=torch.cat([LEFT, RIGHT]), masks_for="ganyu, miku"))
    assert masks[:, 32, 4].tolist() == [0, 1]
    assert "overlap" not in report


def test_an_outfit(sd15):
    rig = sd15.but(prompt="1girl, white shirt, green tie, red shoes, ((blue hair)), yellow eyes, pink skirt")
    _, masks, report = rig.sample(model=rig.control(segmenter=Finds("girl", "shirt")))
    assert masks[phrases(rig).index("white shirt"), 32, 32] > 0.5
    assert "Cannot be checked: yellow eyes not found" in report
    assert "overlap" not in report


def test_a_seed_hunt_with_a_few_step_model(sd15):
    rig = sd15.but(prompt="a red vintage car beside a blue bicycle, rainy street", steps=6, cfg=1.0, ratio=4)
    ranking, _, seed, sheet, report = rig.score(0)
    assert len(sheet) == 1
    assert f"1. seed {seed}" in report
    assert ranking.evaluations <= 2 * 6 + 3 * 4  # two renders, and drawing the things alone


def test_a_book_illustration(sd15):
    rig = sd15.but(
        prompt="An elderly fisherman, whose raincoat is bright yellow, sits beside a small "
        "black-and-white dog. There are no birds. "
        + "It is calm, soft and very quiet. " * 12
        + "Behind them a red lighthouse rises."
    )
    segmenter = Finds("dog")
    rig.sample(model=rig.control(segmenter=segmenter))
    assert {"bright yellow raincoat", "red lighthouse"} <= segmenter.queries
    assert not any("bird" in query for query in segmenter.queries)
    assert min(rig.concepts.tokens.concepts[-1]) > 77


@pytest.mark.parametrize("ours_first", [True, False])
def test_a_clients_workflow(rig, ours_first):
    rig = rig.but(
        prompt="photo of ohwx man in a (navy suit:1.1) and sks woman in a red dress, hotel lobby",
        parser_inputs={"concepts": "ohwx man = man\nsks woman = woman"},
        segmenter=Finds("woman"),
        ratio=4,
    )
    positive, negative = with_controlnet(rig, rig.positive, torch.ones(1, 64, 64, 3))
    given = {"positive": positive, "negative": negative, "latent_image": {"samples": torch.zeros(4, 4, 8, 8)}}

    def theirs(model):
        return PATCHES["image prompt"](PATCHES["LoRA stack"](model))

    model = theirs(rig.control()) if ours_first else rig.control(model=theirs(rig.model))
    ranking = rig.score(0, model=model, **given)[0]
    latent, masks, _ = rig.sample(model=model, ranking=ranking, **given)
    assert rig.segmenter.queries == {"man", "woman"}
    assert len(masks) == 4 * 2
    assert not same(latent, rig.sample(model=theirs(rig.model), ranking=ranking, **given)[0])
