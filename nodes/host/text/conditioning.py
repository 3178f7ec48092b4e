"""Finding the parsed prompt inside conditioning, which carries no text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from comfy.sd import CLIP
from torch import Tensor

from .prompt import ParsedPrompt

type Conditioning = list[list[Any]]
type Entry = Mapping[str, Any]  # one conditioning entry, as the sampler holds it
PER_IMAGE = ("mask", "concat_mask", "concat_latent_image")


@dataclass(frozen=True)
class Placement:
    """Where the parsed prompt lies in one entry's context."""

    starts: tuple[int, ...]
    context_length: int

    def spread(self, positions: Sequence[int], keys: int) -> list[int]:
        """Positions in the prompt as positions among the keys, which a short context is repeated to fill."""
        copies = range(0, keys, self.context_length)
        return [copy + start + position for copy in copies for start in self.starts for position in positions]


def starts_of(encoding: Tensor, context: Tensor) -> list[int]:
    """Where a context holds an encoding. Concat keeps it whole. Average and ZeroOut leave nothing to find."""
    if encoding.ndim != 3 or context.ndim != 3:
        return []
    encoding = encoding.to(context)
    starts = (context[0, :, 0] == encoding[0, 0, 0]).nonzero()[:, 0].tolist()
    return [start for start in starts if torch.equal(context[:, start : start + encoding.shape[1]], encoding)]


def find_prompt(context: Tensor, prompt: ParsedPrompt) -> set[int]:
    return {start for encoding in prompt.encodings for start in starts_of(encoding, context)}


def place_prompt(conds: Mapping[str, Sequence[Entry]], prompt: ParsedPrompt) -> dict[int, Placement]:
    """The placements in a guider's conditioning, by `context_id`. The negative is never searched."""
    # An area adds an entry to the other slots, with their context but its own text. The first is true.
    originals = {
        context_id(entry): entry
        for name, entries in conds.items()
        if "negative" not in name
        for entry in reversed(entries)
    }
    return {key: placement for key, entry in originals.items() if (placement := _place(entry, prompt))}


def _place(entry: Entry, prompt: ParsedPrompt) -> Placement | None:
    if "cross_attn" not in entry:
        return None
    starts = find_prompt(entry["cross_attn"], prompt)
    length = entry["model_conds"]["c_crossattn"].cond.shape[1]
    if "t5xxl_ids" in entry:  # Anima's context follows these, and Concat keeps only the first text's.
        starts &= {0}
    else:  # Flux.2 pads a short context on the left.
        starts = {start + length - entry["cross_attn"].shape[1] for start in starts}
    return Placement(tuple(sorted(starts)), length) if starts else None


def context_id(entry: Entry) -> int:
    """Nothing else identifies an entry's text: guiders reorder the slots, and areas copy the uuids."""
    return id(entry["model_conds"].get("c_crossattn"))


def encode(clip: CLIP, text: str) -> Conditioning:
    """As CLIP Text Encode does."""
    return clip.encode_from_tokens_scheduled(clip.tokenize(text))


def with_text(conditioning: Conditioning, text: str, clip: CLIP) -> Conditioning:
    """The same ControlNets, areas and ranges, for another text. A scheduled CLIP encodes each range."""
    encoded = encode(clip, text)
    by_start = {extras.get("clip_start_percent"): (context, extras) for context, extras in encoded}
    entries = []
    for _, options in conditioning:
        context, extras = by_start.get(options.get("clip_start_percent"), encoded[0])
        entries.append(
            [context, {name: options[name] for name in options.keys() - {"attention_mask"}} | extras]
        )
    return entries


def row_of(tensor: Tensor, index: int) -> Tensor:
    """ComfyUI repeats a short batch of masks or hints."""
    return tensor[index % len(tensor), None] if tensor.ndim > 2 else tensor


def for_row(entry: Entry, index: int) -> Entry:
    """An entry as it applies to one image of a batch."""

    changes = {name: row_of(entry[name], index) for name in PER_IMAGE if entry.get(name) is not None}
    if entry.get("control"):
        changes["control"] = _control_for_row(entry["control"], index)
    return {**entry, **changes}


def _control_for_row(control: Any, index: int) -> Any:
    earlier = control.previous_controlnet and _control_for_row(control.previous_controlnet, index)
    if len(control.cond_hint_original) == 1 and earlier is control.previous_controlnet:
        return control
    copied = control.copy().set_previous_controlnet(earlier)
    copied.cond_hint_original = row_of(control.cond_hint_original, index)
    return copied
