"""The miniature's two LoRAs, through ComfyUI's own nodes."""

import json

import comfy.model_management as memory
import nodes as stock
import pytest
import torch
from comfy.patcher_extension import WrappersMP
from safetensors.torch import load_file

from pico.nodes.auto import Auto
from pico.nodes.concept_lora import ConceptLora
from pico.pico_core.segmenting.heat_maps import HeatMaps
from pico.tests.compat.parts import CONDITIONINGS, LEFT, PATCHES, RIGHT
from pico.tests.spies import Halves, Meddling, same
from pico.tools.commands.eval import main
from pico.tools.miniature import files
from pico.tools.miniature.judge import read
from pico.tools.miniature.marks import read_mark

from .conftest import HIGH, LOW, confined, low_rank, merged, pair, random_lora

SEED, REPAIRED = 1, 7  # With the second, PiCo Auto adds a circle.
OWN = {"circle": "high", "square": "low"}


def marks(rig, latent):
    (image,) = rig.decode(latent)
    return {thing.label: read_mark(image, thing) for thing in read(image).things}


def whose(rig, latent, masks):
    """The masks' values in the middle of each thing."""
    boxes = {thing.label: thing.box for thing in read(rig.decode(latent)[0]).things}
    return {
        label: masks[:, (top + bottom) // 2, (left + right) // 2].round().tolist()
        for label, (left, top, right, bottom) in boxes.items()
    }


@pytest.fixture
def full(rig):
    return rig.but(steps=16)


def test_stacked_loras_blend_and_confined_ones_do_not(full):
    stacked = merged(merged(full, HIGH), LOW)
    assert set(marks(full, stacked.sample_stock(SEED)).values()) == {"mixed"}
    assert marks(full, pair(full).sample_stock(SEED)) == OWN
    assert marks(full, pair(full, "square", "circle").sample_stock(SEED)) == {
        "circle": "low",
        "square": "high",
    }


def test_the_masks_come_out_in_the_loras_order_and_the_report_says_who_got_which(full):
    latent, masks, report = pair(full, "square", "circle").sample(SEED).args
    assert whose(full, latent, masks) == {"square": [1, 0], "circle": [0, 1]}
    assert len(masks) == 2 and f'{HIGH} went to "blue square", found' in report


def test_the_control_works_beside_it(full):
    rig = pair(full)
    latent, _, report = rig.sample(SEED, model=rig.control(method="paper")).args
    assert "Control (paper)" in report and f'{LOW} went to "blue square"' in report
    assert not same(latent, rig.sample_stock(SEED))


@pytest.mark.parametrize("auto_first", [True, False])
def test_the_loras_stay_with_their_characters_when_pico_auto_repairs(full, auto_first):
    def with_auto(rig):
        model, clip = Auto.execute(rig.model, rig.clip, rig.vae, segmenter=rig.segmenter).args
        return rig.but(model=model, clip=clip)

    full = full.but(prompt="a green circle and a yellow square", steps=30)
    rig = pair(with_auto(full)) if auto_first else with_auto(pair(full))
    latent, masks, report = rig.sample(REPAIRED).args
    (image,) = full.decode(latent)
    assert "Done: added" in report
    assert {(thing.label, read_mark(image, thing)) for thing in read(image).things} == set(OWN.items())
    assert whose(full, latent, masks)["square"] == [0, 1]


def test_in_a_hires_pass_each_lora_stays_with_its_character(rig):
    """By then the two look alike, and by order alone the first LoRA would go to the left."""
    eyes = HatOnTheRight()
    rig = pair(rig.but(prompt="a girl with a hat and a girl with a scarf"), "hat", "scarf", segmenter=eyes)
    latent, masks, _ = rig.sample().args
    assert masks[0, :, 64:].sum() > 0 == masks[0, :, :64].sum()

    eyes.sees_the_hat = False
    (larger,) = stock.LatentUpscale().upscale(latent, "bicubic", 192, 192, "disabled")
    masks = rig.sample(1, latent_image=larger, denoise=0.3, steps=2)[1]
    assert masks[0, :, 96:].sum() > 0 == masks[0, :, :96].sum()
    assert rig.sample(2, steps=2)[1][0, :, 64:].sum() == 0


class HatOnTheRight:
    sees_the_hat = True

    def segment(self, images, queries):
        logits = torch.full((1, len(queries), 16, 16), -9.0)
        logits[0, queries.index("girl"), 4:12, [2, 3, 4, 11, 12, 13]] = 9
        logits[0, queries.index("hat"), 4:6, 11:14] = 9 if self.sees_the_hat else -9
        return HeatMaps(logits, None)


def test_a_second_stage_goes_on_with_the_first_stages_masks(full, caplog):
    rig = pair(full)

    def stage(noise, latent, start, end, leftover):
        sampling = rig.steps, rig.cfg, "euler_ancestral", rig.scheduler, rig.positive, rig.negative
        return stock.KSamplerAdvanced().sample(rig.model, noise, 2, *sampling, latent, start, end, leftover)[
            0
        ]

    first = stage("enable", rig.latent, 0, 15, "enable")
    stage("disable", first, 15, 16, "disable")  # One step is too few for a preview of its own.
    assert "PiCo" not in caplog.text


@pytest.mark.parametrize("name", ["ZImage", "QwenImage"])
def test_characters_are_found_on_a_transformer(rig_of, name, saved):
    rig = rig_of(name).but(steps=2, segmenter=Halves())
    file = saved(random_lora(rig, only="diffusion_model"))
    _, masks, _ = confined(confined(rig, file, "square"), file, "circle").sample().args
    assert masks[:, 28, [8, 88]].round().tolist() == [[1, 0], [0, 1]]


def test_each_image_of_a_batch_has_masks_of_its_own(rig):
    rig = confined(rig.but(steps=2), HIGH, "circle", mask=torch.cat([torch.ones(1, 8, 8), LEFT[:, :8, -8:]]))
    batch = {"samples": torch.zeros(2, 4, 16, 16)}
    _, masks, report = rig.sample(latent_image=batch).args
    assert (
        masks.mean(dim=(1, 2)).tolist() == [1, 0] and 'Image 2. The mask for "red circle" is empty' in report
    )


def test_painted_masks_need_no_segmenter(rig):
    blind = Meddling(None, lambda: 1 / 0)
    rig = confined(confined(rig, HIGH, "circle", mask=LEFT, segmenter=blind), LOW, "square", mask=RIGHT)
    assert rig.sample()[2].count("in your mask") == 2


def test_the_text_encoders_lora_keeps_off_the_other_characters_words(rig, saved):
    """In the last layer, so that attention carries it to no other token."""
    file = saved(random_lora(rig, only="layers.1.mlp.fc2"))
    rig = rig.but(prompt="very nice, " * 30 + "a (red:1.1) circle and a blue square")
    plain, whole, ours = (
        each.positive[0][0][0] for each in (rig, merged(rig, file), confined(rig, file, "red"))
    )
    circle, square = map(list, rig.concepts.tokens.concepts)
    assert circle[0] > 77 and not torch.allclose(whole[square], plain[square], atol=1e-3)
    torch.testing.assert_close(ours[square], plain[square])
    torch.testing.assert_close(ours[circle], whole[circle])


@pytest.mark.parametrize("case", [*PATCHES, *CONDITIONINGS])
def test_beside_other_patches_and_conditioning_all_ones_is_still_load_lora(rig, case):
    def inputs(own):
        return {"model": PATCHES[case](own.model)} if case in PATCHES else CONDITIONINGS[case](own)

    rig = rig.but(steps=1)
    rigs = rig, merged(rig, HIGH), confined(rig, HIGH, "circle", mask=torch.ones(8, 8))
    plain, whole, ours = (own.sample_stock(**inputs(own))["samples"] for own in rigs)
    assert (ours - whole).norm() < 1e-3 * (plain - whole).norm()


@pytest.mark.parametrize(
    ("ending", "raised"),
    [
        (None, None),
        (lambda: 1 / 0, ZeroDivisionError),
        (memory.interrupt_current_processing, memory.InterruptProcessingException),
    ],
)
def test_nothing_stays_on_the_model_after_a_run_an_error_or_cancel(rig, ending, raised):
    rig = rig.but(steps=2)
    networks = rig.model.model, rig.clip.cond_stage_model

    def hooks():
        return [len(m._forward_hooks) + len(m._forward_pre_hooks) for n in networks for m in n.modules()]

    before, plain, ours = hooks(), rig.sample_stock(), pair(rig)
    if ending:
        with (
            rig.model.model.diffusion_model.middle_block[0].register_forward_hook(lambda *_: ending()),
            pytest.raises(raised),
        ):
            ours.sample_stock()
    else:
        assert not same(ours.sample_stock(), plain)
    assert hooks() == before and not ours.model.patches and not rig.model.wrappers
    assert same(rig.but().sample_stock(), plain)


def test_a_name_that_does_not_fit_is_an_error_before_the_model_is_called(rig):
    ours = pair(rig, "circle", "dog")
    ours.model.add_wrapper(WrappersMP.APPLY_MODEL, lambda *_, **__: 1 / 0)
    with pytest.raises(ValueError, match=r"'dog' .* fits 0 concepts.*red circle; blue square"):
        ours.sample_stock()
    with pytest.raises(ValueError, match="Connect the clip output"):
        pair(rig).sample_stock(positive=rig.encode("an arrow, a square, a circle"))
    with pytest.raises(ValueError, match="Say whose LoRA"):
        confined(rig, HIGH, " ")


def test_a_lora_for_another_model_or_of_another_kind_is_refused(rig, rig_of, saved):
    with pytest.raises(ValueError, match=r"made for another model: .* this Flux model"):
        confined(rig_of("Flux"), saved(random_lora(rig, only="diffusion_model")), "circle")
    layer = "lora_unet_middle_block_1_transformer_blocks_0_attn2_to_k"
    wider = {f"{layer}.{part}": weight for part, weight in low_rank(layer, 64, 768).items()}
    with pytest.raises(ValueError, match=r"made for another model: its layer .*attn2.to_k has another size"):
        confined(rig, saved(wider), "circle")
    with pytest.raises(ValueError, match=r"DoRA.*Load LoRA"):
        confined(
            rig, saved(load_file(files.WEIGHTS / HIGH) | {f"{layer}.dora_scale": torch.ones(64, 1)}), "red"
        )


def test_what_is_left_out_or_never_found_is_reported(rig, saved):
    weights = load_file(files.WEIGHTS / HIGH) | {"lora_unet_out_0.diff": torch.ones(32)}
    report = confined(rig.but(steps=2), saved(weights), "circle", segmenter=Halves(logit=-30)).sample()[2]
    assert "Tensors left out: 1." in report and '"red circle" was not found' in report


def test_the_report_is_never_that_of_an_earlier_run_with_much_the_same_image(rig):
    faint = {"strength_model": 1e-3, "strength_clip": 0, "segmenter": Halves(logit=-30)}
    for seed in range(8):
        for mask in (torch.ones(1, 16, 16), None):
            loaded = confined(rig.but(steps=2), HIGH, "circle", mask=mask, **faint)
            assert ("in your mask" in loaded.sample(seed)[2]) == (mask is not None)


def test_with_both_strengths_at_0_it_changes_nothing(rig):
    model, _ = ConceptLora.execute(rig.model, rig.clip, rig.vae, HIGH, "", 0, 0).args
    assert model is rig.model


def test_the_evaluation_ends_with_both_methods_figures(capsys):
    assert main(["--loras", "--json", "--pairs", "1", "--steps", "10", "--split", "tuning"]) == 0
    figures = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert figures["stacked"]["both"] <= 0.4 < figures["confined"]["both"]
    assert figures["stacked"]["cost"] == pytest.approx(1) and figures["confined"]["cost"] > 1
