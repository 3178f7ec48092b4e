"""A SAMPLER_SAMPLE wrapper that runs the control, and tells what it did."""

from typing import Any

from comfy.model_patcher import create_model_options_clone
from comfy.patcher_extension import WrapperExecutor, WrappersMP, add_wrapper_with_key
from comfy.samplers import CFGGuider
from torch import Tensor

from ....pico_core.control.overlap import confusions
from ..mask_tracker import Callback
from ..run_log import RunLog
from .run import Control, ControlRun

KEY = "pico_control_run"


def sample_controlled(
    control: Control,
    log: RunLog,
    executor: WrapperExecutor,
    guider: CFGGuider,
    sigmas: Tensor,
    extra_args: dict[str, Any],
    callback: Callback | None,
    noise: Tensor,
    *rest: Any,
) -> Tensor:
    run = ControlRun(control, guider, sigmas, noise.shape)
    if reason := _why_idle(run):
        log.warn(f"No control: {reason}.")
        return executor(guider, sigmas, extra_args, callback, noise, *rest)
    options = create_model_options_clone(extra_args["model_options"])
    add_wrapper_with_key(WrappersMP.CALC_COND_BATCH, KEY, run.around_conds, options, is_model_options=True)
    add_wrapper_with_key(WrappersMP.APPLY_MODEL, KEY, run.edit.around_model, options, is_model_options=True)
    # ComfyUI reads this kind from the guider's own options, which are also made for this run.
    add_wrapper_with_key(
        WrappersMP.PREDICT_NOISE, KEY, run.around_prediction, guider.model_options, is_model_options=True
    )
    extra_args = extra_args | {"model_options": options}
    samples = executor(guider, sigmas, extra_args, run.tracker.watching(callback), noise, *rest)
    if reason := _why_nothing_happened(run, control):
        log.warn(f"No control: {reason}.")
    else:
        _record(log, run, control, len(sigmas) - 1)
    return samples


def _why_idle(run: ControlRun) -> str | None:
    if not run.edit.placements:
        return (
            "the sampled prompt is not the parsed one. Connect the parser's positive output to the sampler, "
            "without averaging it"
        )
    return None if run.steps else "no step of this run lies between start_percent and end_percent"


def _why_nothing_happened(run: ControlRun, control: Control) -> str | None:
    if not run.edit.active:
        return "the parsed prompt is not active between start_percent and end_percent"
    if not run.edit.edited:
        return "this model computes attention in a way of its own, outside ComfyUI's hook"
    if not (run.updates[0] or control.hints.painted):
        return "the run left the control's window before there was an image to segment"
    return None


def _record(log: RunLog, run: ControlRun, control: Control, steps: int) -> None:
    updates = len(run.updates[0])
    log.note(
        f"Control ({control.method.name}) on {len(run.steered)} of {steps} steps. "
        f"Masks updated {'once' if updates == 1 else f'{updates} times'}, with {control.decoder.name}."
    )
    if tinted := dict.fromkeys(thing.name for _, thing in run.tints.held):
        log.note(f"Tinted, as they were forming in another colour: {', '.join(tinted)}.")
    if run.satisfied:
        log.note("It let go once every concept was there, in its colour.")
    log.names, log.masks, log.updates = control.prompt.names, run.masks, list(filter(None, run.updates))
    for masks in run.masks:
        log.lines.extend(confusions(masks, log.names, control.hints))
