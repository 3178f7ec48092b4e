import shutil

import comfy.model_management
import numpy as np
import pytest
import torch
from PIL import Image
from safetensors.torch import load_file, save_file
from transformers import CLIPSegForImageSegmentation, CLIPSegProcessor

from pico.nodes.host.models.clipseg import ClipSegSegmenter
from pico.tools.harness.architectures import save_clipseg
from pico.tools.miniature import files
from pico.tools.miniature.painting import paint, silhouette
from pico.tools.miniature.scenes import Ground, Placed, Scene, Thing

MINIATURE = files.WEIGHTS / files.SEGMENTER
CIRCLE = Placed(Thing("red", "circle"), 0.25, 0.3, 0.2)
SQUARE = Placed(Thing("blue", "square"), 0.7, 0.7, 0.2)
GROUND = Ground((0.3, 0.3, 0.4), (0.2, 0.15, 0.1))
IMAGES = torch.stack([paint(Scene(things, GROUND)) for things in ([CIRCLE, SQUARE], [SQUARE])])


@pytest.fixture(scope="module")
def published_layout(tmp_path_factory):
    """Random weights with the published model's sizes of image and patch, tokenizer and kinds of file."""
    folder = tmp_path_factory.mktemp("clipseg")
    save_clipseg(folder, {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2})
    return folder


@pytest.mark.parametrize(("images", "queries"), [(1, ["vase"]), (2, ["blue apple", "a green vase", "dog"])])
def test_it_agrees_with_the_stock_processor_and_forward(published_layout, images, queries):
    pixels = np.random.default_rng(0).integers(256, size=(images, 520, 400, 3), dtype=np.uint8)
    segmenter = ClipSegSegmenter(published_layout, on_cpu=True)
    ours = segmenter.segment(torch.from_numpy(pixels) / 255, queries)

    given = CLIPSegProcessor.from_pretrained(published_layout)(
        text=queries * images,
        images=[Image.fromarray(image) for image in pixels for _ in queries],
        padding=True,
        return_tensors="pt",
    )
    stock = CLIPSegForImageSegmentation.from_pretrained(published_layout)(**given)
    assert ours.logits.shape == (images, len(queries), 352, 352)
    # The stock processor rounds the resized image to 8 bits.
    assert (ours.logits.flatten(0, 1) - stock.logits).abs().mean() < 0.02 * stock.logits.std()
    torch.testing.assert_close(ours.embeddings[0], stock.pooled_output[0], atol=0.02, rtol=0)
    torch.testing.assert_close(
        segmenter.embed(queries[0]), stock.conditional_embeddings[0], atol=1e-5, rtol=0
    )


def test_one_vision_pass_serves_all_concepts_and_each_text_is_embedded_once():
    segmenter = ClipSegSegmenter(MINIATURE)
    clip, passes = segmenter.helper.loaded().network.clip, []
    clip.vision_model.register_forward_hook(lambda *_: passes.append("vision"))
    clip.text_model.register_forward_hook(lambda *_: passes.append("text"))
    for _ in range(2):
        segmenter.segment(IMAGES, ["red circle", "blue square", "green cross"])
    assert passes == ["text"] * 3 + ["vision"] * 2


def test_the_host_manages_it(rig):
    rig.segmenter.segment(IMAGES, ["circle"])
    assert rig.segmenter.helper.patcher in comfy.model_management.loaded_models()


def test_the_miniatures_segmenter_finds_what_is_there(rig):
    seen = rig.segmenter.segment(IMAGES, ["red circle"])
    logits, embeddings = seen.logits, seen.embeddings
    found, truth = logits[:, 0] > 0, silhouette(CIRCLE, 64) > 0.5
    assert (found[0] & truth).sum() / (found[0] | truth).sum() > 0.7
    assert not found[1].any()
    cosines = torch.cosine_similarity(embeddings, rig.segmenter.embed("a red circle and a blue square"))
    assert cosines[0] > cosines[1]


def test_a_text_past_77_tokens_is_cut(rig):
    assert torch.equal(rig.segmenter.embed("red " * 500), rig.segmenter.embed("red " * 75))


def truncate(file):
    file.write_bytes(file.read_bytes()[:100_000])


def drop_the_decoder(file):
    save_file({name: w.clone() for name, w in load_file(file).items() if "decoder" not in name}, file)


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("model.safetensors", truncate),
        ("model.safetensors", drop_the_decoder),
        ("model.safetensors", lambda file: file.unlink()),
        ("tokenizer.json", lambda file: file.unlink()),
        ("preprocessor_config.json", lambda file: file.unlink()),
        ("config.json", lambda file: file.write_text("<html>")),
    ],
)
def test_a_damaged_folder_is_named(tmp_path, name, damage):
    folder = shutil.copytree(MINIATURE, tmp_path / "damaged")
    damage(folder / name)
    with pytest.raises(
        ValueError, match=r"(?s)damaged does not hold a whole CLIPSeg model.*Put the model's files"
    ):
        ClipSegSegmenter(folder)
