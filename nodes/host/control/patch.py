"""The control as a patch on a MODEL."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from comfy.model_patcher import ModelPatcher, create_model_options_clone
from comfy.patcher_extension import WrapperExecutor, WrappersMP, add_wrapper_with_key
from comfy.samplers import CFGGuider
from comfy.sd import VAE
from torch import Tensor

from ....pico_core.control.findings import findings
from ....pico_core.control.method import Cast, ControlSettings, eased, for_joint_attention
from ....pico_core.method import Method
from ....pico_core.segmenting.segmenter import Segmenter
from ..models.decoders import choose_decoder
from ..models.families import transformer_of
from ..noise import Ranking, adds_noise
from ..run_log import JOURNAL_KEY, Journal
from ..text.prompt import ParsedPrompt
from .run import Callback, Control, ControlRun

KEY = "pico_control"
SETTLED = 0.25  # Noise added this far down the schedule leaves an image's layout as it was.


def with_control(
    model: ModelPatcher,
    vae: VAE,
    prompt: ParsedPrompt,
    segmenter: Segmenter,
    settings: ControlSettings,
    painted: Mapping[int, Tensor],
    ranking: Ranking | None,
) -> ModelPatcher:
    """A clone with this control, in place of any that the model had."""
    if settings.strength == 0:
        wrapper = partial(_sample_as_stock, "its strength is 0")
    elif not prompt.concepts:
        wrapper = partial(_sample_as_stock, "the prompt has no concepts")
    else:
        transformer, groups = transformer_of(model.model), _token_groups(prompt)
        if transformer and transformer.joint:
            settings = for_joint_attention(settings)
        decoder = choose_decoder(model, vae, settings.method, settings.tiny_decoder)
        cast = Cast([concept.kind for concept in prompt.concepts], painted)
        control = Control(prompt, groups, transformer, cast, decoder, segmenter, settings, ranking)
        wrapper = partial(_sample, control)
    patched = without_control(model)
    patched.add_wrapper_with_key(WrappersMP.SAMPLER_SAMPLE, KEY, wrapper)
    return patched


def without_control(model: ModelPatcher) -> ModelPatcher:
    clone = model.clone()
    clone.remove_wrappers_with_key(WrappersMP.SAMPLER_SAMPLE, KEY)
    return clone


def _token_groups(prompt: ParsedPrompt) -> list[tuple[int, ...]]:
    if prompt.positions is None:
        raise ValueError(
            "The concepts have no token positions: the parser's report says why. Give PiCo Concept Parser "
            "the text encoder that belongs to this model."
        )
    others = set(prompt.positions.content).difference(*prompt.positions.concepts)
    return [*prompt.positions.concepts, tuple(sorted(others))]


def _journal(extra_args: dict[str, Any]) -> Journal:
    return extra_args["model_options"].get(JOURNAL_KEY) or Journal()


def _sample_as_stock(
    reason: str,
    executor: WrapperExecutor,
    guider: CFGGuider,
    sigmas: Tensor,
    extra_args: dict[str, Any],
    *rest: Any,
) -> Tensor:
    _journal(extra_args).note(f"No control: {reason}.")
    return executor(guider, sigmas, extra_args, *rest)


def _sample(
    control: Control,
    executor: WrapperExecutor,
    guider: CFGGuider,
    sigmas: Tensor,
    extra_args: dict[str, Any],
    callback: Callback | None,
    noise: Tensor,
    *rest: Any,
) -> Tensor:
    if noise.shape[2:-2].numel() > 1:
        raise ValueError(
            f"PiCo Referring Mask Control steers single images, but the latent has {noise.shape[2]} frames "
            "or layers. Picking still works: remove the control."
        )
    journal = _journal(extra_args)
    asked = control.settings.strength
    control = _after_preview(control, executor.class_obj, extra_args["seed"], noise.shape)
    run = ControlRun(control, guider, sigmas, noise.shape)
    if reason := _why_idle(run, _refines(guider, sigmas, noise)):
        journal.warn(f"No control: {reason}.")
        return executor(guider, sigmas, extra_args, callback, noise, *rest)

    options = create_model_options_clone(extra_args["model_options"])
    add_wrapper_with_key(WrappersMP.CALC_COND_BATCH, KEY, run.around_conds, options, is_model_options=True)
    add_wrapper_with_key(WrappersMP.APPLY_MODEL, KEY, run.around_model, options, is_model_options=True)
    samples = executor(
        guider, sigmas, extra_args | {"model_options": options}, run.watching(callback), noise, *rest
    )
    _record(journal, run, control, len(sigmas) - 1)
    if (used := control.settings.strength) < asked - 0.005:
        journal.note(f"The seed's preview showed every concept, so the strength was eased to {used:.2f}.")
    return samples


def _after_preview(control: Control, sampler: Any, seed: int, shape: Sequence[int]) -> Control:
    if control.ranking is None or control.cast.painted or control.settings.method == Method.PAPER:
        return control
    peaks = control.ranking.previewed(seed, shape)
    if peaks is None or adds_noise(repr(getattr(sampler, "sampler_function", ""))):
        return control
    return replace(control, settings=eased(control.settings, peaks))


def _refines(guider: CFGGuider, sigmas: Tensor, noise: Tensor) -> bool:
    """A later stage of KSampler (Advanced) starts as low, but adds no noise."""
    settled = guider.inner_model.model_sampling.percent_to_sigma(SETTLED)
    return bool(sigmas[0] < settled and noise.any())


def _why_idle(run: ControlRun, refines: bool) -> str | None:
    if not run.placements:
        return (
            "the sampled prompt is not the parsed one. Connect the parser's positive output to the sampler, "
            "without averaging it"
        )
    if refines:
        return "at this denoise the run refines an image or a crop, whose layout is settled"
    return None if run.steps else "no step of this run lies between start_percent and end_percent"


def _record(journal: Journal, run: ControlRun, control: Control, steps: int) -> None:
    if not run.active:
        journal.warn("No control: the parsed prompt is not active between start_percent and end_percent.")
        return
    if not run.edited:
        journal.warn("No control: this model computes attention in a way of its own, outside ComfyUI's hook.")
        return
    if not run.looks and not control.cast.painted:
        journal.warn("No control: the run left the control's window before there was an image to look at.")
        return
    journal.note(
        f"Control ({control.settings.method.value}) on {len(run.steps)} of {steps} steps, "
        f"with {len(run.looks)} looks through {control.decoder.name}."
    )
    journal.names = tuple(concept.phrase for concept in control.prompt.concepts)
    journal.masks, journal.looks = run.masks, run.looks
    for number, masks in enumerate(run.masks, 1):
        for finding in findings(masks, journal.names, control.cast, control.settings):
            journal.note(f"Image {number}, {finding}" if len(run.masks) > 1 else finding)
