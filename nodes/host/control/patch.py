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

from ....pico_core.checking.check import check
from ....pico_core.checking.verdict import Verdict
from ....pico_core.control.method import ControlMethod, Hints
from ....pico_core.control.overlap import confusions
from ....pico_core.segmenting.segmenter import Segmenter
from ..mask_tracker import Callback
from ..models.decoders import choose_decoder
from ..models.families import transformer_of
from ..noise import adds_noise
from ..run_log import RunLog, log_of
from ..text.prompt import ParsedPrompt
from ..wrappers import CONTROL, without_control
from .run import Control, ControlRun, Previewed

SETTLED = 0.25  # Noise added this far down the schedule leaves an image's layout as it was.


def with_control(
    model: ModelPatcher,
    vae: VAE,
    prompt: ParsedPrompt,
    segmenter: Segmenter,
    method: ControlMethod,
    tiny_decoder: bool,
    painted: Mapping[int, Tensor],
    previewed: Previewed | None,
) -> ModelPatcher:
    """A clone with this control, in place of any that the model had."""
    if method.strength == 0:
        wrapper = partial(_sample_as_stock, "its strength is 0")
    elif not prompt.concepts:
        wrapper = partial(_sample_as_stock, "the prompt has no concepts")
    else:
        transformer, groups = transformer_of(model.model), _token_groups(prompt)
        if transformer and transformer.joint:
            method = method.for_joint_attention()
        decoder = choose_decoder(model, vae, tiny_decoder and method.allows_tiny_decoder)
        hints = Hints([concept.kind for concept in prompt.concepts], painted)
        control = Control(method, prompt, groups, transformer, hints, decoder, segmenter, previewed)
        wrapper = partial(_sample, control)
    patched = without_control(model)
    patched.add_wrapper_with_key(WrappersMP.SAMPLER_SAMPLE, CONTROL, wrapper)
    return patched


def _token_groups(prompt: ParsedPrompt) -> list[tuple[int, ...]]:
    if prompt.tokens is None:
        raise ValueError(
            "The concepts have no token positions: the parser's report says why. Give PiCo Concept Parser "
            "the text encoder that belongs to this model."
        )
    others = set(prompt.tokens.content).difference(*prompt.tokens.concepts)
    return [*prompt.tokens.concepts, tuple(sorted(others))]


def _sample_as_stock(
    reason: str,
    executor: WrapperExecutor,
    guider: CFGGuider,
    sigmas: Tensor,
    extra_args: dict[str, Any],
    *rest: Any,
) -> Tensor:
    log_of(extra_args["model_options"]).note(f"No control: {reason}.")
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
    log = log_of(extra_args["model_options"])
    asked = control.method.strength
    control = _after_preview(control, executor.class_obj, extra_args["seed"], noise.shape)
    run = ControlRun(control, guider, sigmas, noise.shape)
    if run.edit.placements:
        log.check = partial(_verdict, control)
    if reason := _why_idle(run, _refines(guider, sigmas, noise)):
        log.warn(f"No control: {reason}.")
        return executor(guider, sigmas, extra_args, callback, noise, *rest)

    options = create_model_options_clone(extra_args["model_options"])
    add_wrapper_with_key(
        WrappersMP.CALC_COND_BATCH, CONTROL, run.around_conds, options, is_model_options=True
    )
    add_wrapper_with_key(
        WrappersMP.APPLY_MODEL, CONTROL, run.edit.around_model, options, is_model_options=True
    )
    samples = executor(
        guider, sigmas, extra_args | {"model_options": options}, run.tracker.watching(callback), noise, *rest
    )
    _record(log, run, control, len(sigmas) - 1)
    if (used := control.method.strength) < asked - 0.005:
        log.note(f"The seed's preview showed every concept, so the strength was reduced to {used:.2f}.")
    return samples


def _after_preview(control: Control, sampler: Any, seed: int, shape: Sequence[int]) -> Control:
    peaks = control.previewed(seed, shape) if control.previewed and not control.hints.painted else None
    if peaks is None or adds_noise(getattr(getattr(sampler, "sampler_function", None), "__name__", "")):
        return control
    return replace(control, method=control.method.after_preview(peaks))


def _refines(guider: CFGGuider, sigmas: Tensor, noise: Tensor) -> bool:
    """A later stage of KSampler (Advanced) starts as low, but adds no noise."""
    settled = guider.inner_model.model_sampling.percent_to_sigma(SETTLED)
    return bool(sigmas[0] < settled and noise.any())


def _why_idle(run: ControlRun, refines: bool) -> str | None:
    if not run.edit.placements:
        return (
            "the sampled prompt is not the parsed one. Connect the parser's positive output to the sampler, "
            "without averaging it"
        )
    if refines:
        return "at this denoise the run refines an image or a crop, whose layout is settled"
    return None if run.steps else "no step of this run lies between start_percent and end_percent"


def _record(log: RunLog, run: ControlRun, control: Control, steps: int) -> None:
    if not run.edit.active:
        log.warn("No control: the parsed prompt is not active between start_percent and end_percent.")
        return
    if not run.edit.edited:
        log.warn("No control: this model computes attention in a way of its own, outside ComfyUI's hook.")
        return
    if not run.updates[0] and not control.hints.painted:
        log.warn("No control: the run left the control's window before there was an image to segment.")
        return
    log.note(
        f"Control ({control.method.name}) on {len(run.steps)} of {steps} steps. "
        f"Masks updated {len(run.updates[0])} times, with {control.decoder.name}."
    )
    log.names = control.prompt.names
    log.masks, log.updates = run.masks, list(filter(None, run.updates))
    for masks in run.masks:
        log.lines.extend(confusions(masks, log.names, control.hints))


def _verdict(control: Control, latent: Tensor) -> Verdict:
    return check(control.decoder(latent[None])[0], control.prompt.requirements, control.segmenter)
