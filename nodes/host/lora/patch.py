"""A chain of concept LoRAs as a patch on a MODEL."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import torch
from comfy.model_patcher import ModelPatcher, create_model_options_clone
from comfy.patcher_extension import WrapperExecutor, WrappersMP, add_wrapper_with_key
from comfy.samplers import CFGGuider
from comfy.sd import VAE
from torch import Tensor

from ....pico_core.lora.characters import find_characters
from ..mask_tracker import Callback
from ..models.decoders import choose_decoder
from ..models.families import SUPPORTED, transformer_of
from ..models.memory import Helpers, load_sampler
from ..run_log import log_of
from ..sampling.job import EXTRA_RUN
from ..text.prompt import ParsedPrompt
from ..text.sources import prompt_in
from .chain import KEY, Lora, append, chain_of
from .panel import report
from .run import OUTCOMES, LoraRun, Setup


def confining_model(model: ModelPatcher, lora: Lora, vae: VAE, tiny_decoder: bool) -> ModelPatcher:
    """A clone with this LoRA beside those of the nodes before."""
    try:
        transformer = transformer_of(model.model)
    except ValueError as error:
        raise ValueError(
            f"PiCo Concept LoRA works on ComfyUI's own {SUPPORTED}, and this is another model. Use Load LoRA."
        ) from error
    patched = model.clone()
    append(patched, lora)
    chain = chain_of(patched)
    setup = Setup(chain, transformer, vae, choose_decoder(model, vae, tiny_decoder))
    for kind, wrapper in ((WrappersMP.OUTER_SAMPLE, _around_run), (WrappersMP.SAMPLER_SAMPLE, _sample)):
        # Outermost, so that the report is of the image that PiCo Auto settles on.
        others = {key: own for key, own in patched.wrappers.get(kind, {}).items() if key != KEY}
        patched.wrappers[kind] = {KEY: [partial(wrapper, setup)], **others}
    return patched


def _around_run(setup: Setup, executor: WrapperExecutor, *args: Any, **kwargs: Any) -> Tensor:
    guider = executor.class_obj
    if any(lora.mask is None for lora in setup.chain):
        helpers = Helpers(setup.vae, setup.decoder, setup.segmenter())
        add_wrapper_with_key(
            WrappersMP.PREPARE_SAMPLING, KEY, helpers, guider.model_options, is_model_options=True
        )
    since = OUTCOMES.added  # PiCo Auto makes several runs inside this one, and may return any of them.
    samples = executor(*args, **kwargs)
    if not guider.model_options.get(EXTRA_RUN):
        latents = guider.model_patcher.model.process_latent_in(samples)
        outcomes = [OUTCOMES.closest(setup.key, latent, -torch.inf, since) for latent in latents]
        report(setup.chain, list(filter(None, outcomes)), log_of(guider.model_options))
    return samples


def _sample(
    setup: Setup,
    executor: WrapperExecutor,
    guider: CFGGuider,
    sigmas: Tensor,
    extra_args: dict[str, Any],
    callback: Callback | None,
    noise: Tensor,
    latent: Tensor,
    *rest: Any,
) -> Tensor:
    if noise.shape[2:-2].numel() > 1:
        raise ValueError(
            f"PiCo Concept LoRA works on single images, but the latent has {noise.shape[2]} frames or "
            "layers. Use Load LoRA."
        )
    prompt, names = _prompt(guider), [lora.concept for lora in setup.chain]
    is_own = not extra_args["model_options"].get(EXTRA_RUN)  # A preview may be of one concept alone.
    characters = find_characters(names, prompt.concepts, prompt.choice.positions, strict=is_own)
    if not characters.with_lora:
        return executor(guider, sigmas, extra_args, callback, noise, latent, *rest)

    run = LoraRun(setup, guider, prompt, characters, sigmas, noise.shape)
    if not is_own and len(characters.all) == 1:
        run.tracker = None  # Alone in a preview, a character may as well have the whole picture.
    if latent.any():
        run.start_from(latent, is_clean=bool(noise.any()))
    load_sampler(guider, noise.shape, run.calls.layers.bytes)
    run.calls.adapt_text(guider, noise.device)
    options = create_model_options_clone(extra_args["model_options"])
    add_wrapper_with_key(WrappersMP.CALC_COND_BATCH, KEY, run.around_conds, options, is_model_options=True)
    add_wrapper_with_key(WrappersMP.APPLY_MODEL, KEY, run.calls.around_model, options, is_model_options=True)
    callback = run.tracker.watching(callback) if run.tracker else callback
    samples = executor(
        guider, sigmas, extra_args | {"model_options": options}, callback, noise, latent, *rest
    )
    if None not in characters.owners:
        run.finish(samples, list(_notes(run, prompt)))
    return samples


def _prompt(guider: CFGGuider) -> ParsedPrompt:
    entries = (entry for name, own in guider.conds.items() if "negative" not in name for entry in own)
    if prompt := prompt_in(entry["cross_attn"] for entry in entries if "cross_attn" in entry):
        return prompt
    raise ValueError(
        "PiCo Concept LoRA cannot read the prompt. Connect the clip output of the last such node to the "
        "positive prompt's text encoder, and do not average the conditioning."
    )


def _notes(run: LoraRun, prompt: ParsedPrompt) -> Iterator[str]:
    if prompt.tokens is None:
        yield (
            "The characters' words could not be located, so the LoRAs were kept apart in the picture but "
            "not in the text. Write the prompt in one text encoder node."
        )
    if run.calls.layers.adapters and not run.calls.layers.used:
        yield "The LoRAs did nothing: another patch runs this model without calling its layers."
    if run.calls.unplaced:
        yield "The LoRAs were mixed in some layers, whose tokens another patch rearranges, as ToMe does."
