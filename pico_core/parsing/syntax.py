"""Takes the markup out of a prompt. It is overwritten, not cut, so every index stays true."""

import re
from dataclasses import dataclass

from .weights import weighted_segments

MAX_CHARACTERS = 50_000
SECTION_BREAK = "\f"  # stands where BREAK stood

ESCAPE = re.compile(r"\\(?=[()])")
# The host's name ends at white space, < or [, and it gives trailing commas back to the text.
EMBEDDING = re.compile(r"(?<!\S)embedding:\s*(?:,*[^\s<\[,])*")
STRAY_EMBEDDING = re.compile(r"embedding:[^\s,]*", re.IGNORECASE)
NETWORK_TAG = re.compile(r"<\w{1,20}:[^<>\n]{0,300}>")
BREAK = re.compile(r"\bBREAK\b")
WILDCARD = re.compile(r"\{[^{}|]*\|[^{}]{0,500}\}")
SCHEDULE = re.compile(r"\[[^\[\]:]*:[^\[\]]{0,500}\d\]")
STRAY_WEIGHT = re.compile(r"(?<!\d):[ ]?-?\d*\.?\d+")
LOOSE_COMMAS = re.compile(r"\s*,[\s,]*")


@dataclass(frozen=True)
class Prompt:
    """Three views of one prompt, all of the same length."""

    typed: str
    encoded: str  # the characters that the host hands to its tokenizer
    readable: str  # the characters that describe the picture

    @property
    def plain(self) -> str:
        text = " ".join(self.readable.replace(SECTION_BREAK, ",").replace("_", " ").split())
        return LOOSE_COMMAS.sub(", ", text).replace("( ", "(").replace(" )", ")").strip(", ")


def read_prompt(typed: str, embeddings: bool = True, weights: bool = True) -> Prompt:
    """The switches say whether the host acts on `embedding:name` and `(word:1.2)`, or tokenizes them."""
    if len(typed) > MAX_CHARACTERS:
        raise ValueError(f"The prompt has {len(typed):,} characters. Shorten it to {MAX_CHARACTERS:,}.")
    encoded, readable = [" "] * len(typed), [" "] * len(typed)
    for start, end, weight in weighted_segments(typed):
        text = typed[start:end]
        encoded[start:end] = _tokenized(text, embeddings)
        # A weight of 0 or less asks for the thing to be absent.
        readable[start:end] = _tokenized(text, embeddings=True) if weight > 0 else ",".ljust(len(text))
    tokenized = "".join(encoded) if weights else _tokenized(typed, embeddings)
    return Prompt(typed, tokenized, _without_markup("".join(readable)))


def markup_notes(prompt: Prompt) -> list[str]:
    """Warnings about syntax of other programs that ComfyUI gives no meaning."""
    notes = []
    if tags := " ".join(dict.fromkeys(NETWORK_TAG.findall(prompt.typed))):
        notes.append(f"ComfyUI reads {tags} as plain text and loads nothing. Use a Load LoRA node.")
    if BREAK.search(prompt.typed):
        notes.append("ComfyUI reads BREAK as plain text: it starts no new chunk.")
    if wildcard := WILDCARD.search(prompt.typed):
        notes.append(
            f"ComfyUI reads {wildcard[0]} as plain text: only its browser interface picks an option."
        )
    if schedule := SCHEDULE.search(prompt.typed):
        notes.append(f"ComfyUI reads {schedule[0]} as plain text: it schedules nothing.")
    return notes


def _tokenized(segment: str, embeddings: bool) -> str:
    return _overwrite(ESCAPE, _overwrite(EMBEDDING, segment, " ") if embeddings else segment, " ")


def _without_markup(text: str) -> str:
    text = _overwrite(NETWORK_TAG, text, ",")
    text = WILDCARD.sub(lambda match: match[0].replace("|", "/"), text)
    text = _overwrite(STRAY_EMBEDDING, text, " ")
    text = _overwrite(STRAY_WEIGHT, text, " ")
    return _overwrite(BREAK, text, SECTION_BREAK)


def _overwrite(pattern: re.Pattern[str], text: str, mark: str) -> str:
    return pattern.sub(lambda match: mark.ljust(len(match[0])), text)
