"""The frozen models and segmenter. `tools/dev.py eval` and `audit` give their figures."""

from collections import defaultdict
from statistics import fmean

import folder_paths
import nodes as stock
import pytest
import torch
from safetensors.torch import save_file

from pico.tools.commands import train
from pico.tools.evaluation.degraded import FAULTS
from pico.tools.evaluation.methods import METHODS
from pico.tools.evaluation.trials import draw_trials, miniature_prompts
from pico.tools.harness.rig import miniature_rig
from pico.tools.miniature import files
from pico.tools.miniature.audit import audit_scenes, segmenter_peaks
from pico.tools.miniature.captions import TUNING
from pico.tools.miniature.judge import judge
from pico.tools.miniature.painting import paint
from pico.tools.miniature.scenes import SHAPES, Ground, Placed, Scene, Thing
from pico.tools.miniature.training import decoder, segmenter, text_encoder, turbo, unet
from pico.tools.miniature.training.corpus import token_ids

GROUND = Ground((0.3, 0.3, 0.4), (0.2, 0.15, 0.1))
PROMPTS = miniature_prompts(0, TUNING)


@pytest.fixture(scope="module", params=["unet", "turbo"])
def model(request):
    with torch.inference_mode():
        return miniature_rig(request.param)


def scores(rig, method, trials):
    right = defaultdict(list)
    for prompt, seed in trials:
        right[prompt.task].append(
            judge(METHODS[method](rig.but(prompt=prompt.text), seed).image, prompt.requirements)
        )
    return {task: fmean(verdicts) for task, verdicts in right.items()}


def test_plain_sampling_draws_one_thing_well_and_places_things_badly(model):
    by_task = scores(model.but(steps=8), "plain", draw_trials(0, PROMPTS, 90))
    assert 0.4 < fmean(by_task.values()) < 0.85
    assert by_task["single"] > 0.7
    assert by_task["position"] < by_task["single"] - 0.3


def test_the_staged_nodes_mend_more_than_they_spoil(rig):
    trials = draw_trials(0, [prompt for prompt in PROMPTS if prompt.task in ("two", "binding")], 30)
    plain, staged = (
        fmean(scores(rig.but(steps=12), method, trials).values()) for method in ("plain", "staged")
    )
    assert staged > plain


@pytest.mark.parametrize("patched", ["model", "clip"])
def test_the_stock_loader_applies_a_lora_file(model, patched, tmp_path, monkeypatch):
    generator, lora = torch.Generator().manual_seed(0), {}
    weights = (
        model.model.model.state_dict() if patched == "model" else model.clip.cond_stage_model.state_dict()
    )
    for key, weight in weights.items():
        if key.endswith(("to_v.weight", "img_attn.qkv.weight", "v_proj.weight", "SelfAttention.v.weight")):
            name = key.removesuffix(".weight")
            name = (
                name.replace("diffusion_model", "lora_unet").replace(".", "_")
                if patched == "model"
                else f"text_encoders.{name}"
            )
            lora[f"{name}.lora_up.weight"] = 0.2 * torch.randn(len(weight), 2, generator=generator)
            lora[f"{name}.lora_down.weight"] = 0.2 * torch.randn(2, weight.shape[1], generator=generator)
    save_file(lora, tmp_path / "test.safetensors")
    monkeypatch.setitem(folder_paths.folder_names_and_paths, "loras", ([str(tmp_path)], {".safetensors"}))

    rig = model.but(steps=2)
    before = rig.sample_stock()["samples"]
    with_lora, clip = stock.LoraLoader().load_lora(rig.model, rig.clip, "test.safetensors", 1.0, 1.0)
    assert len(with_lora.patches) + len(clip.patcher.patches) == len(lora) / 2
    assert (rig.but(model=with_lora, clip=clip).sample_stock()["samples"] - before).abs().max() > 0.05
    assert torch.equal(rig.but().sample_stock()["samples"], before)


def test_training_reads_the_tokens_that_sampling_reads(model):
    texts = ["", *(trial.prompt.text for trial in draw_trials(0, PROMPTS, 30))]
    for name in model.clip.tokenize(""):
        stocks = [[token for token, _ in model.clip.tokenize(text)[name][0]] for text in texts]
        assert token_ids(model.clip, name, texts).tolist() == stocks


def test_the_weights_take_under_20_mb():
    assert sum(file.stat().st_size for file in files.WEIGHTS.parents[1].rglob("*.safetensors")) < 20e6


def test_every_part_trains_the_same_twice_and_loads(tmp_path, monkeypatch):
    for module in (text_encoder, decoder, segmenter, unet, turbo):
        monkeypatch.setattr(module, "BATCH", 4)
    one, other = tmp_path / "one", tmp_path / "other"
    with torch.inference_mode(False):
        for folder in (one, other):
            for part in train.PARTS:
                assert train.main([part, "--steps", "2", "--out", str(folder)]) == 0
    for file in one.glob("*.safetensors"):  # Not the segmenter, whose tokenizer breaks ties at random.
        assert file.read_bytes() == (other / file.relative_to(one)).read_bytes(), file.name
    for name in ("unet", "turbo"):
        assert METHODS["staged"](miniature_rig(name, one).but(steps=2, ratio=2), 0).image.isfinite().all()


def peaks(segmenter, things, *queries):
    return (
        segmenter.segment(paint(Scene(things, GROUND))[None], queries)
        .logits[0]
        .sigmoid()
        .amax(dim=(1, 2))
        .tolist()
    )


def test_the_segmenter_has_clipsegs_range(rig):
    medians = {
        kind: spread[1] for kind, spread in segmenter_peaks(audit_scenes(0, 60), rig.segmenter).items()
    }
    present = [medians[f"present {shape}"] for shape in SHAPES]
    assert min(present) >= 0.7 and max(present) <= 0.95 and max(present) - min(present) > 0.1
    assert 0.2 <= medians["absent"] <= 0.4
    assert 0.5 < medians["wrong colour"] < min(present)


def test_the_segmenter_merges_things_that_touch(rig):
    pair = [Placed(Thing("red", "square"), x, 0.5, 0.15) for x in (0.365, 0.635)]
    found = rig.segmenter.segment(paint(Scene(pair, GROUND))[None], ["square"]).logits[0, 0] > 0
    assert found[32, 20:44].all()


def test_a_colour_blind_and_a_triangle_blind_segmenter(rig):
    things = [
        Placed(Thing("green", "triangle"), 0.3, 0.3, 0.18),
        Placed(Thing("red", "circle"), 0.7, 0.7, 0.18),
    ]
    queries = "red circle", "blue circle", "green triangle"
    red, blue, triangle = peaks(rig.segmenter, things, *queries)
    assert red > blue + 0.1 and triangle > 0.7
    red, blue, _ = peaks(FAULTS["colour-blind"](rig.segmenter), things, *queries)
    assert red == blue > 0.7
    red, _, triangle = peaks(FAULTS["triangle-blind"](rig.segmenter), things, *queries)
    assert triangle < 0.5 < red


@pytest.mark.parametrize("fault", FAULTS)
def test_each_degraded_segmenter_changes_the_maps_and_not_their_shape(rig, fault):
    images = paint(Scene([Placed(Thing("green", "triangle"), 0.3, 0.3, 0.18)], GROUND))[None]
    sound, degraded = (
        each.segment(images, ["green triangle", "green circle"]).logits
        for each in (rig.segmenter, FAULTS[fault](rig.segmenter))
    )
    assert degraded.shape == sound.shape and (degraded - sound).abs().max() > 0.1
