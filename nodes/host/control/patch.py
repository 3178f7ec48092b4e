"""The control as a patch on a MODEL."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from comfy.model_patcher import ModelPatcher
from comfy.patcher_extension import WrapperExecutor, WrappersMP, add_wrapper_with_key
from comfy.sd import VAE
from torch import Tensor

from ....pico_core.checking.check import check
from ....pico_core.checking.verdict import Verdict
from ....pico_core.control.layout import stated_regions
from ....pico_core.control.method import ControlMethod, Hints
from ....pico_core.previews import preview_steps
from ....pico_core.report import Line
from ....pico_core.segmenting.segmenter import Segmenter
from ..displays import lines_display
from ..models.decoders import choose_decoder
from ..models.families import transformer_of
from ..models.memory import Helpers
from ..panels import show_later
from ..run_log import RunLog, log_of
from ..sampling.job import EXTRA_RUN, Job
from ..sampling.renderer import Renderer
from ..sampling.signature import Signature
from ..text.conditioning import find_prompt
from ..text.prompt import ParsedPrompt
from .placing import anchor
from .run import Control, Foretold
from .sampler import sample_controlled
from .tinting import colour_latents

KEY = "pico_control"

type Wrappers = list[tuple[str, Callable[..., Any]]]


def control_for(
    model: ModelPatcher,
    vae: VAE,
    prompt: ParsedPrompt,
    segmenter: Segmenter,
    method: ControlMethod,
    tiny_decoder: bool = True,
    painted: Mapping[int, Tensor] | None = None,
) -> Control:
    """Refuses a model or a text encoder that the control does not know."""
    transformer, groups = transformer_of(model.model), _token_groups(prompt)
    if transformer and transformer.joint:
        method = method.for_joint_attention()
    decoder = choose_decoder(model, vae, tiny_decoder and method.allows_tiny_decoder)
    hints = Hints([concept.kind for concept in prompt.concepts], painted or {})
    tints = method.heeds_the_check and method.concept_mask and prompt.requirements.colours
    colours = colour_latents(model, vae) if tints else {}
    return Control(method, prompt, groups, transformer, hints, decoder, segmenter, vae, colours)


def with_control(
    model: ModelPatcher, control: Control, foretold: Foretold | None, node_id: str | None
) -> ModelPatcher:
    return _patched(model, partial(_plan, control, foretold), node_id)


def without_control(model: ModelPatcher, reason: str, node_id: str | None) -> ModelPatcher:
    """It samples as stock, and says why."""

    def plan(job: Job, log: RunLog) -> Wrappers:
        log.note(f"No control: {reason}.")
        return []

    return _patched(model, plan, node_id)


def wrappers_for(control: Control, renderers: Sequence[Renderer], log: RunLog) -> Wrappers:
    """With `renderers`, one for each image, things are first put where the masks or the prompt want them."""
    wanted, painted = control.prompt.requirements, control.hints.painted
    regions = {
        each: painted[each.concept] for each in wanted.things if each.is_subject and each.concept in painted
    }
    regions = regions if painted else stated_regions(wanted.placings)
    if not (renderers and regions):
        return [
            (WrappersMP.PREPARE_SAMPLING, Helpers(control.vae, control.decoder, control.segmenter)),
            (WrappersMP.SAMPLER_SAMPLE, partial(sample_controlled, control, log)),
        ]
    held = anchor(renderers, regions, control.method.strength)
    log.note(
        f"Drawn alone, then placed: {', '.join(held.placed) or 'nothing, as the segmenter found nothing'}."
    )
    hints = replace(
        control.hints, painted=painted or {thing.concept: mask for thing, mask in regions.items()}
    )
    return [(WrappersMP.PREDICT_NOISE, held), *wrappers_for(replace(control, hints=hints), [], log)]


def _patched(
    model: ModelPatcher, plan: Callable[[Job, RunLog], Wrappers], node_id: str | None
) -> ModelPatcher:
    """A clone with this control, in place of any that the model had."""
    patched = model.clone()
    patched.remove_wrappers_with_key(WrappersMP.OUTER_SAMPLE, KEY)
    patched.add_wrapper_with_key(WrappersMP.OUTER_SAMPLE, KEY, partial(_sample, plan, node_id))
    return patched


def _sample(
    plan: Callable[[Job, RunLog], Wrappers],
    node_id: str | None,
    executor: WrapperExecutor,
    *args: Any,
    **kwargs: Any,
) -> Tensor:
    options = executor.class_obj.model_options  # a copy, made for this run
    if options.get(EXTRA_RUN):
        return executor(*args, **kwargs)
    log = log_of(options)
    try:
        wrappers = plan(Job.intercepted(executor, args), log)
    except ValueError as refusal:  # ComfyUI blames the sampler node.
        show_later(node_id, lines_display([Line(str(refusal))], []))
        raise
    for kind, wrapper in wrappers:
        add_wrapper_with_key(kind, KEY, wrapper, options, is_model_options=True)
    samples = executor(*args, **kwargs)
    show_later(node_id, lines_display(log.lines, log.names))
    return samples


def _plan(control: Control, foretold: Foretold | None, job: Job, log: RunLog) -> Wrappers:
    if not job.is_one_picture:
        raise ValueError(
            f"PiCo Referring Mask Control steers single images, but the latent has {job.latent.shape[2]} "
            "frames or layers. Picking still works: remove the control."
        )
    if job.refines:
        log.warn("No control: at this denoise the run refines an image or a crop, whose layout is settled.")
        return []
    parsed = any(context is not None and find_prompt(context, control.prompt) for context, _ in job.positive)
    if parsed:
        log.names, log.check = control.prompt.names, partial(_verdict, control)
    if not (control.method.heeds_the_check and parsed and not job.starts_late):
        return wrappers_for(control, [], log)
    renderers = _placers(control, job, log)
    if control.hints.painted:
        return wrappers_for(control, renderers, log)
    passed = foretold(job.seed, Signature(job)) if foretold else None
    if passed:
        log.note("No control was needed: this seed's preview passed the check.")
        return []
    misplaced = control.prompt.requirements.placings and (
        passed is False or not all(map(_looks_right, renderers))
    )
    return wrappers_for(control, renderers if misplaced else [], log)


def _placers(control: Control, job: Job, log: RunLog) -> list[Renderer]:
    """One for each image, or none if the first step is not controlled: a late paste leaves a seam."""
    method, prompt = control.method, control.prompt
    if job.sigma_at(method.end_percent) < job.sigmas[0] <= job.sigma_at(method.start_percent):
        rows = map(job.row, range(len(job.latent)))
        return [Renderer(row, prompt, control.vae, control.decoder, control.segmenter) for row in rows]
    if control.hints.painted or prompt.requirements.placings:
        log.note("Nothing was placed, as the first step does not lie between start_percent and end_percent.")
    return []


def _looks_right(renderer: Renderer) -> bool:
    job = renderer.job
    image = renderer.preview(job.previewing(preview_steps(job.steps)))
    return check(image, renderer.prompt.requirements, renderer.segmenter).passed


def _verdict(control: Control, latent: Tensor) -> Verdict:
    return check(control.decoder(latent[None])[0], control.prompt.requirements, control.segmenter)


def _token_groups(prompt: ParsedPrompt) -> list[tuple[int, ...]]:
    if prompt.tokens is None:
        raise ValueError(
            "The concepts have no token positions: the parser's report says why. Give PiCo Concept Parser "
            "the text encoder that belongs to this model."
        )
    others = set(prompt.tokens.content).difference(*prompt.tokens.concepts)
    return [*prompt.tokens.concepts, tuple(sorted(others))]
