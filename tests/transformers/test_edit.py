"""The control inside each family's real network, against an explicit softmax."""

import nodes as stock
import pytest
import torch
from comfy.ldm.modules import attention
from node_helpers import conditioning_set_values

from pico.tests.spies import Halves, same
from pico.tests.transformers.stock import (
    SEQUENCES,
    Sequence,
    by_explicit_softmax,
    overridden,
    watch_text_attention,
)
from pico.tools.harness.transformer_architectures import FAMILIES, random_model


def paper(rig, **inputs):
    """It looks before the first step, so one step shows the edit."""
    return rig.control(method="paper", segmenter=Halves(), **inputs)


def assert_as_reference(rig, controlled, reference, **inputs):
    ours, expected, plain = (
        rig.sample_stock(model=model, **inputs)["samples"] for model in (controlled, reference, rig.model)
    )
    assert (ours - expected).abs().max() < (plain - expected).abs().max() / 500


@pytest.mark.parametrize("cfg", [1.0, 3.0])
@pytest.mark.parametrize("images", [1, 2])
def test_the_edit_is_eq11_on_the_positive_alone(family, name, cfg, images):
    latent = stock.EmptyLatentImage().generate(*family.size, images)[0]
    reference = by_explicit_softmax(family.model, SEQUENCES[name])
    negative = family.encode("a big horse and a small house")  # as long, so the host puts both in one batch
    assert_as_reference(family, paper(family), reference, cfg=cfg, latent_image=latent, negative=negative)


def test_zero_strength_is_stock(family):
    rig = family.but(steps=4, cfg=2.0)
    assert same(rig.sample(model=rig.control(strength=0))[0], rig.sample_stock())


def test_weights_of_1_are_stock(family):
    rig = family.but(steps=4, cfg=2.0)
    latent, _, report = rig.sample(model=paper(rig, concept_mask=False, exclusive_mask=False))
    assert "Control (paper)" in report
    assert same(latent, rig.sample_stock())


def test_the_default_method_acts_and_gives_its_masks(family, name):
    rig = family.but(steps=4)
    latent, masks, _ = rig.sample(model=rig.control(segmenter=Halves(logit=1, lead=4)))
    assert masks.shape == (2, 64 if name == "Flux2" else 56, 96)
    assert rig.decode(latent).isfinite().all()
    assert not same(latent, rig.sample_stock())


def test_joint_attention_has_a_gamma_of_its_own_unless_one_is_given(family, name):
    rig = family.but(prompt="a circle and a square")  # In colours, both would be wrong and neither would lag.

    def sample(**inputs):
        lagging = Halves(logit=2, lead=4)
        return rig.sample_stock(model=rig.control(segmenter=lagging, **inputs), steps=3)

    own, other = (8, 4) if name == "Anima" else (4, 8)
    assert same(sample(), sample(gamma=own))
    assert not same(sample(), sample(gamma=other))


def tokens_changed_by_a_word(rig, sequence):
    values = []
    for prompt in (rig.prompt, rig.prompt.replace("blue", "pink")):
        model, calls = watch_text_attention(rig.model, sequence.keys)
        rig.but(prompt=prompt).sample_stock(model=model)
        values.append(calls[0][1])
    changes = (values[0] - values[1]).norm(dim=1)[: sequence.words[-1] + 3]  # Klein's padding echoes them.
    return sorted(changes.topk(len(sequence.square) // 2).indices)


def test_a_words_tokens_are_where_the_network_reads_that_word(family, name):
    """This ties the written-out layouts, and so every other test here, to the host."""
    assert tokens_changed_by_a_word(family, SEQUENCES[name]) == list(SEQUENCES[name].square[::2])


def test_a_patch_of_the_image_is_where_the_network_reads_that_patch(family, name):
    sequence = SEQUENCES[name]
    queries = []
    for height in (0.0, 30.0):
        patch, shape = (1, (128, 4, 6)) if name == "Flux2" else (2, (16, 7, 12))
        latent = {"samples": torch.ones(1, *shape)}
        latent["samples"][..., patch : 2 * patch, 4 * patch : 5 * patch] += height
        model, calls = watch_text_attention(family.model, sequence.keys)
        family.sample_stock(model=model, latent_image=latent, denoise=0.1)
        queries.append(calls[0][0])
    assert (queries[0] - queries[1]).norm(dim=1).argmax() == sequence.first_pixel + 1 * 6 + 4


@pytest.mark.parametrize("ours_first", [True, False])
def test_another_override_keeps_its_term(family, name, ours_first):
    def theirs(model):
        return overridden(model, lambda kernel, *args, **kwargs: kernel(*args, **kwargs) + 0.01)

    controlled = theirs(paper(family)) if ours_first else paper(family, model=theirs(family.model))
    assert_as_reference(family, controlled, by_explicit_softmax(family.model, SEQUENCES[name], extra=0.01))


@pytest.mark.parametrize("kernel", ["basic", "split", "sub_quad", "pytorch"])
def test_the_hosts_choice_of_kernel_does_all_the_attending(rig_of, monkeypatch, kernel):
    rig, keys = rig_of("Flux"), []

    @attention.wrap_attn
    def chosen(q, k, *args, **kwargs):
        keys.append((q.shape[-2], k.shape[-2]))
        return getattr(attention, f"attention_{kernel}")(q, k, *args, **kwargs)

    monkeypatch.setattr("comfy.ldm.flux.math.optimized_attention", chosen)
    assert_as_reference(rig, paper(rig), by_explicit_softmax(rig.model, SEQUENCES["Flux"]))
    assert keys[:4] == [(280, 280), (24, 280)] * 2


@pytest.mark.parametrize(
    ("name", "method", "shape", "patches"),
    [
        ("Flux", None, (16, 5, 4), 6),
        ("QwenImage", None, (16, 1, 5, 4), 6),
        ("Flux2", None, (128, 5, 4), 20),
        ("Krea2", "index_timestep_zero", (16, 1, 5, 4), 6),
        ("Krea2", None, (16, 1, 5, 4), 0),
        ("Chroma", None, (16, 5, 4), 0),
    ],
)
def test_reference_images_are_left_alone(family, name, method, shape, patches):
    picture = torch.randn(1, *shape, generator=torch.manual_seed(0))
    references = {"reference_latents": [picture], "reference_latents_method": method}
    positive = conditioning_set_values(family.positive, references)
    sequence = SEQUENCES[name]._replace(keys=SEQUENCES[name].keys + patches)
    assert_as_reference(family, paper(family), by_explicit_softmax(family.model, sequence), positive=positive)


@pytest.mark.parametrize("name", ["Flux", "QwenImage"])
def test_an_attention_mask_holds_in_the_edit_too(family, name):
    if name == "Flux":
        mask = torch.randn(1, 280, 280, generator=torch.manual_seed(0))
        masking = {"attention_mask": mask, "attention_mask_img_shape": (4, 6)}
    else:
        masking = {"attention_mask": torch.tensor([[1, 1, 0, 1, 1, 1, 1, 1, 1, 1, 0, 0]])}
    positive = conditioning_set_values(family.positive, masking)
    reference = by_explicit_softmax(family.model, SEQUENCES[name])
    assert_as_reference(family, paper(family), reference, positive=positive)


def test_concat_shifts_the_edit_by_any_number_of_tokens(rig_of):
    rig = rig_of("QwenImage")
    (positive,) = stock.ConditioningConcat().concat(rig.encode("dull day"), rig.positive)
    reference = by_explicit_softmax(rig.model, SEQUENCES["QwenImage"].shifted(positive[0][0].shape[1] - 12))
    assert_as_reference(rig, paper(rig), reference, positive=positive)


def test_flux_2_dev_pads_its_text_on_the_left(rig_of, mistral):
    rig = rig_of("Flux2").but(clip=mistral)
    sequence = Sequence(512 + 24, 512, (505, 506), (509, 510), (*range(504, 511),))  # [/INST] comes last.
    assert_as_reference(rig, paper(rig), by_explicit_softmax(rig.model, sequence))
    assert same(rig.sample(model=rig.control(strength=0))[0], rig.sample_stock())
    assert tokens_changed_by_a_word(rig, sequence) == [509]


def test_anima_has_no_tokens_for_the_second_text_of_a_concat(rig_of):
    rig = rig_of("Anima")
    (positive,) = stock.ConditioningConcat().concat(rig.encode("dull"), rig.positive)
    assert "not the parsed one" in rig.sample(model=paper(rig), positive=positive)[2]


def test_animas_self_attention_is_left_alone_when_it_has_as_many_keys_as_the_text(rig_of):
    rig = rig_of("Anima").but(size=(512, 256))
    reference = by_explicit_softmax(rig.model, SEQUENCES["Anima"]._replace(grid=(16, 32), every=2), split=16)
    assert_as_reference(rig, paper(rig), reference)


@pytest.mark.parametrize("name", ["Flux", "QwenImage"])
def test_an_area_gets_its_own_part_of_the_masks(family, name):
    rig = family.but(size=(128, 64))
    (positive,) = stock.ConditioningSetArea().append(rig.positive, width=96, height=64, x=32, y=0, strength=1)
    reference = by_explicit_softmax(rig.model, SEQUENCES[name], split=2)
    assert_as_reference(rig, paper(rig), reference, positive=positive)


def test_in_bfloat16_the_edit_outweighs_the_rounding(family, name):
    rig = family.but(model=random_model(name, FAMILIES[name].layers, torch.bfloat16))
    ours, plain = (rig.sample_stock(model=model)["samples"] for model in (paper(rig), rig.model))
    exact = family.sample_stock(model=paper(family))["samples"] - family.sample_stock()["samples"]
    assert torch.cosine_similarity((ours - plain).flatten(), exact.flatten(), dim=0) > 0.7
