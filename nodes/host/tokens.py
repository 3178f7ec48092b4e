"""Locates the characters of a prompt among the host's CLIP tokens.

The host keeps no offsets. But CLIP's tokens spell the text out byte by byte, so a place in the prompt
and a place among the tokens can both be given as the number of bytes before it.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import torch
from comfy.sd import CLIP
from comfy.sd1_clip import SDTokenizer
from transformers import CLIPTokenizer

from ...pico_core.concepts import Concept
from ...pico_core.parsing.syntax import read_prompt
from .prompt import TokenPositions

Chunk = list[tuple[int | torch.Tensor, float, int]]  # token or embedding vector, weight, segment number


class UnlocatableError(Exception):
    """This text encoder's tokens cannot be matched with the prompt."""


class Slot(NamedTuple):
    position: int
    spelling: str  # one character a byte, and empty for an embedding's vector


def locate_concepts(clip: CLIP, prompt: str, concepts: Sequence[Concept]) -> TokenPositions:
    slots, tokenizer = _content_slots(clip, prompt)
    encoded = read_prompt(prompt, embeddings=tokenizer.embedding_directory is not None).encoded
    cuts = sorted({0, len(prompt), *(cut for concept in concepts for span in concept.spans for cut in span)})
    pieces = [_spell(tokenizer, encoded[start:end]) for start, end in pairwise(cuts)]
    if "".join(pieces) != "".join(slot.spelling for slot in slots):
        raise UnlocatableError("this CLIP tokenizes the prompt in a way of its own")

    written = [slot for slot in slots if slot.spelling]
    token_bounds = _bounds([slot.spelling for slot in written])
    bytes_before = dict(zip(cuts, _bounds(pieces), strict=True))

    def positions(concept: Concept) -> tuple[int, ...]:
        found: set[int] = set()
        for start, end in concept.spans:
            first = bisect_right(token_bounds, bytes_before[start]) - 1
            found.update(
                slot.position for slot in written[first : bisect_left(token_bounds, bytes_before[end])]
            )
        return tuple(sorted(found))

    return TokenPositions(tuple(map(positions, concepts)), tuple(slot.position for slot in slots))


def _content_slots(clip: CLIP, prompt: str) -> tuple[list[Slot], SDTokenizer]:
    """SDXL's encoders share their positions, unless an embedding fits only one. Then the wider counts."""
    tokenizers = {name: getattr(clip.tokenizer, f"clip_{name}", None) for name in clip.tokenize("")}
    if not all(isinstance(getattr(each, "tokenizer", None), CLIPTokenizer) for each in tokenizers.values()):
        raise UnlocatableError(f"the text encoder ({', '.join(tokenizers)}) is not CLIP alone")
    name = max(tokenizers, key=lambda name: getattr(tokenizers[name], "embedding_size", 0))
    tokenizer: SDTokenizer = tokenizers[name]
    return _slots(clip.tokenize(prompt, return_word_ids=True)[name], tokenizer), tokenizer


def _slots(chunks: list[Chunk], tokenizer: SDTokenizer) -> list[Slot]:
    slots, chunk_start = [], 0
    for chunk in chunks:
        # The encoder drops an embedding made for another model, and the rest of the chunk moves up.
        kept = [
            entry for entry in chunk if isinstance(entry[0], int) or len(entry[0]) == tokenizer.embedding_size
        ]
        for position, (token, _, segment) in enumerate(kept, chunk_start):
            if segment:  # start, end and padding have none
                slots.append(Slot(position, _spelling(tokenizer, token) if isinstance(token, int) else ""))
        chunk_start += len(chunk)
    return slots


def _spell(tokenizer: SDTokenizer, text: str) -> str:
    tokens = tokenizer.tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"]
    return "".join(_spelling(tokenizer, token) for token in tokens)


def _spelling(tokenizer: SDTokenizer, token: int) -> str:
    return tokenizer.inv_vocab[token].removesuffix("</w>")


def _bounds(spellings: list[str]) -> list[int]:
    bounds = [0]
    for spelling in spellings:
        bounds.append(bounds[-1] + len(spelling))
    return bounds
