import pytest
import torch
from torch.profiler import profile

from pico.nodes.concept_masks import ConceptMasks
from pico.tools.miniature.painting import paint, silhouette
from pico.tools.miniature.scenes import COLOURS, Ground, Placed, Scene, Thing

PROMPT = "a red circle and a blue square"
TOP_LEFT, BOTTOM_RIGHT = (0.28, 0.28, 0.18), (0.72, 0.72, 0.18)
SHAPE_OF = {"red": "circle", "blue": "square"}


def placed(colour, place):
    return Placed(Thing(colour, SHAPE_OF[colour]), *place)


def scene(**places):
    return paint(Scene([placed(*each) for each in places.items()], Ground((0.3, 0.3, 0.4), (0.2, 0.15, 0.1))))


IMAGES = torch.stack([scene(red=TOP_LEFT, blue=BOTTOM_RIGHT), scene(red=BOTTOM_RIGHT, blue=TOP_LEFT)])


def find(rig, images=IMAGES, prompt=PROMPT, **inputs):
    return ConceptMasks.execute(images, rig.but(prompt=prompt).concepts, rig.segmenter, **inputs)


def overlap(mask, truth):
    return (mask * truth).sum() / torch.maximum(mask, truth).sum()


def test_each_image_has_its_own_mask_for_each_concept(rig):
    masks, overlays, report = find(rig)
    assert masks.unique().tolist() == [0, 1]
    places = TOP_LEFT, BOTTOM_RIGHT, BOTTOM_RIGHT, TOP_LEFT
    for mask, colour, place in zip(masks, ["red", "blue"] * 2, places, strict=True):
        assert overlap(mask, silhouette(placed(colour, place))) > 0.7
    assert overlays.shape == IMAGES.shape
    assert "Mask 3, image 2, red circle: found" in report


def test_only_gives_a_concept_by_name_in_its_own_colour(rig):
    output = find(rig, only="Blue")
    assert output[0].equal(find(rig)[0][1::2])
    assert [line["concept"] for line in output.ui["pico"][0]["lines"]] == [1, 1]
    with pytest.raises(ValueError, match=r"'square' in the input 'only' fits 2 .* red square; blue square"):
        find(rig, prompt="a red square and a blue square", only="square")


def test_a_missing_concept_keeps_its_place_and_is_reported(rig):
    masks, _, report = find(rig, scene(blue=TOP_LEFT)[None])
    assert masks.flatten(1).any(dim=1).tolist() == [False, True]
    assert "red circle: not found" in report


def test_a_threshold_of_0_gives_the_probabilities(rig):
    soft = find(rig, threshold=0)[0]
    assert len(soft.unique()) > 100
    assert (soft >= 0.2).float().equal(find(rig, threshold=0.2)[0])


def test_no_concepts_give_empty_masks_and_say_so(rig):
    masks, _, report = find(rig, prompt="masterpiece")
    assert masks.equal(torch.zeros(2, 128, 128))
    assert "no concepts" in report


def test_an_image_with_alpha_and_odd_sides_keeps_its_size(rig):
    masks, overlay, _ = find(rig, torch.rand(1, 37, 1501, 4))
    assert (masks.shape, overlay.shape) == ((2, 37, 1501), (1, 25, 1024, 3))


def test_six_concepts_at_2048_allocate_nothing_larger_than_their_masks(rig):
    prompt = ", ".join(f"a {colour} square" for colour in COLOURS)
    concepts, image = rig.but(prompt=prompt).concepts, torch.rand(1, 2048, 2048, 3)
    with profile(profile_memory=True) as profiler:
        masks, overlay, _ = ConceptMasks.execute(image, concepts, rig.segmenter)
    assert (masks.shape, overlay.shape) == ((6, 2048, 2048), (1, 1024, 1024, 3))
    assert max(event.self_cpu_memory_usage for event in profiler.events()) == masks.nbytes
