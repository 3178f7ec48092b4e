"""Trains a small CLIPSeg for masks and for image-text cosine. It never sees the denoiser's output."""

import random
from functools import cache
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional
from torchvision.transforms.functional import gaussian_blur
from transformers import CLIPSegConfig, CLIPSegForImageSegmentation, CLIPTokenizer, ViTImageProcessor

from .. import files
from ..scenes import (
    COLOURS,
    MAX_OBJECTS,
    SHAPES,
    Scene,
    Thing,
    caption,
    paint,
    place,
    random_things,
    silhouette,
)
from .loop import fit

INPUT_SIZE = 64
BATCH = 24
QUERIES = 4  # for each image
MEAN, DEVIATION = 0.25, 0.3
# Like the published CLIPSeg, it sometimes takes the right colour for the right thing.
COLOUR_ALONE = 0.15


def build(tokenizer: CLIPTokenizer) -> CLIPSegForImageSegmentation:
    tower = {"hidden_size": 64, "intermediate_size": 128, "num_attention_heads": 4}
    special = {name: getattr(tokenizer, name) for name in ("bos_token_id", "eos_token_id", "pad_token_id")}
    config = CLIPSegConfig(
        text_config={**tower, **special, "num_hidden_layers": 2, "vocab_size": len(tokenizer)},
        vision_config={**tower, "num_hidden_layers": 4, "image_size": INPUT_SIZE, "patch_size": 8},
        projection_dim=64,
        extract_layers=[1, 3],
        reduce_dim=48,
        decoder_num_attention_heads=2,
        decoder_intermediate_size=96,
    )
    model = CLIPSegForImageSegmentation(config)
    # Smooth position embeddings let patches find their neighbours, and so shapes, much sooner.
    grid = torch.cartesian_prod(*[torch.arange(INPUT_SIZE / 8)] * 2)
    waves = torch.sin(grid @ (0.6 * torch.randn(2, 64)) + 2 * torch.pi * torch.rand(64))
    model.clip.vision_model.embeddings.position_embedding.weight.detach()[1:] = 0.3 * waves
    return model


def photograph(scene: Scene, rng: random.Random) -> Tensor:
    """The scene, often out of focus, faint or grainy."""
    image = paint(scene, INPUT_SIZE)
    if rng.random() < 0.5:
        image = gaussian_blur(image, [9, 9], [rng.uniform(0.3, 2.0)] * 2)
    image = paint([], INPUT_SIZE).lerp(image, min(1.0, rng.uniform(0.6, 1.4)))
    grain = functional.interpolate(torch.randn(1, 3, 8, 8), INPUT_SIZE, mode="bilinear")[0]
    return (image + rng.uniform(0, 0.08) * grain).clamp(0, 1)


def query(scene: Scene, rng: random.Random) -> tuple[str, Tensor]:
    """A phrase, often a near miss of something in the scene, and the mask that it should get."""
    there, other = rng.choice(scene).thing, random_things(rng, 1)[0]
    near_misses = [there._replace(shape=other.shape), there._replace(colour=other.colour)]
    asked = rng.choice([there, there, other, *near_misses])
    bare = rng.random() < 0.25
    mask = torch.zeros(INPUT_SIZE, INPUT_SIZE)
    for placed in scene:
        if placed.thing == asked or (bare and placed.thing.shape == asked.shape):
            mask += silhouette(placed, INPUT_SIZE)
        elif not bare and placed.thing.colour == asked.colour:
            mask += COLOUR_ALONE * silhouette(placed, INPUT_SIZE)
    return rng.choice(["", "a "]) + (asked.shape if bare else str(asked)), mask


def train(folder: Path, steps: int = 5000) -> None:
    torch.manual_seed(0)
    rng = random.Random(0)
    words = " ".join([*COLOURS, *SHAPES, "a , and"])
    tokenizer = CLIPTokenizer().train_new_from_iterator([words] * 2, vocab_size=600)
    tokenizer.model_max_length = 77
    model = build(tokenizer)

    @cache
    def tokenize(text: str) -> list[int]:
        return tokenizer(text, padding="max_length", max_length=14).input_ids

    def embed(texts: list[str]) -> Tensor:
        distinct = list(dict.fromkeys(texts))
        pooled = model.clip.text_model(torch.tensor([tokenize(text) for text in distinct])).pooler_output
        return model.clip.text_projection(pooled)[[distinct.index(text) for text in texts]]

    def random_scene() -> Scene:
        things: list[Thing] = [random_things(rng, 1)[0] for _ in range(rng.randint(1, MAX_OBJECTS))]
        return place(rng, things)

    def next_loss() -> Tensor:
        scenes = [random_scene() for _ in range(BATCH)]
        pixels = (torch.stack([photograph(scene, rng) for scene in scenes]) - MEAN) / DEVIATION
        phrases, masks = zip(*(query(scene, rng) for scene in scenes for _ in range(QUERIES)), strict=True)
        captions = [caption([placed.thing for placed in scene]) for scene in scenes]
        with torch.autocast("cpu", torch.bfloat16):
            seen = model.clip.vision_model(pixels, output_hidden_states=True)
            taps = [seen.hidden_states[i + 1].repeat_interleave(QUERIES, dim=0) for i in model.extract_layers]
            logits = model.decoder(taps, embed(list(phrases))).logits
            images, texts = model.clip.visual_projection(seen.pooler_output), embed(captions)
        cosines = functional.cosine_similarity(images[:, None].float(), texts[None].float(), dim=-1)
        matching = functional.cross_entropy(cosines * model.clip.logit_scale.exp(), torch.arange(BATCH))
        return functional.binary_cross_entropy_with_logits(logits.float(), torch.stack(masks)) + matching / 50

    def checkpoint() -> None:
        model.save_pretrained(folder / files.SEGMENTER)

    size = {"height": INPUT_SIZE, "width": INPUT_SIZE}
    processor = ViTImageProcessor(size=size, image_mean=[MEAN] * 3, image_std=[DEVIATION] * 3)
    for part in (tokenizer, processor):
        part.save_pretrained(folder / files.SEGMENTER)
    fit(model, next_loss, steps, rate=3e-3, checkpoint=checkpoint)
    checkpoint()
