"""Locates the characters of a prompt among the host's tokens.

The host keeps no offsets. But the tokens spell the text out, so a place in the prompt and a place among
the tokens can both be given as the number of letters before it, white space aside.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

from comfy.sd import CLIP

from ....pico_core.concepts import Concept
from ....pico_core.parsing.syntax import read_prompt
from .prompt import TokenPositions
from .token_streams import Stream, UnlocatableError, token_streams
from .wrapping import NO_WRAPPING, Wrapping


class Slot(NamedTuple):
    position: int
    spelling: str  # in the vocabulary's own letters; empty for an embedding's vector


def locate_concepts(
    clip: CLIP,
    prompt: str,
    concepts: Sequence[Concept],
    encoded_length: int,
    wrapping: Wrapping = NO_WRAPPING,
) -> TokenPositions:
    """SD3 encodes the prompt twice over, and a concept then owns its tokens in both."""
    streams = token_streams(clip, prompt, encoded_length, wrapping)
    found = [locate_in(stream, prompt, concepts, wrapping) for stream in streams]
    return TokenPositions(
        tuple(tuple(chain(*parts)) for parts in zip(*(each.concepts for each in found), strict=True)),
        tuple(chain(*(each.content for each in found))),
    )


def notes_on(positions: TokenPositions, concepts: Sequence[Concept]) -> list[str]:
    return [
        f'The text encoder has no tokens for "{concept.phrase}", so the control cannot steer it.'
        for concept, tokens in zip(concepts, positions.concepts, strict=True)
        if not tokens
    ]


def locate_in(stream: Stream, prompt: str, concepts: Sequence[Concept], wrapping: Wrapping) -> TokenPositions:
    embeddings = stream.tokenizer.embedding_directory is not None
    encoded = read_prompt(prompt, embeddings, weights=stream.template is None).encoded
    cuts = sorted({0, len(prompt), *(cut for concept in concepts for span in concept.spans for cut in span)})
    pieces = [_spell(stream, encoded[start:end]) for start, end in pairwise(cuts)]
    slots = _spelling_out("".join(pieces), stream, wrapping)

    written = [slot for slot in slots if slot.spelling]
    token_bounds = _bounds(slot.spelling for slot in written)
    letters_before = dict(zip(cuts, _bounds(pieces), strict=True))

    def positions(concept: Concept) -> tuple[int, ...]:
        found: set[int] = set()
        for start, end in ((letters_before[start], letters_before[end]) for start, end in concept.spans):
            if start < end:
                first, last = bisect_right(token_bounds, start) - 1, bisect_left(token_bounds, end)
                found.update(slot.position for slot in written[first:last] if slot.position >= 0)
        return tuple(sorted(found))

    content = tuple(slot.position for slot in slots if slot.position >= 0)
    return TokenPositions(tuple(map(positions, concepts)), content)


def _spelling_out(letters: str, stream: Stream, wrapping: Wrapping) -> list[Slot]:
    """The prompt's own slots. A prompt that brings its own chat template gets no other."""
    slots = _slots(stream)
    opening, _, closing = (stream.template or "").partition("{}")
    for ends in ((wrapping.before, wrapping.after), (opening + wrapping.before, wrapping.after + closing)):
        candidate = _between(slots, stream, *ends) if any(ends) else slots
        if "".join(slot.spelling for slot in candidate) == letters:
            return candidate
    raise UnlocatableError("this text encoder tokenizes the prompt in a way of its own")


def _between(slots: list[Slot], stream: Stream, opening: str, closing: str) -> list[Slot]:
    before, after = len(_spell(stream, opening)), len(_spell(stream, closing))
    bounds = _bounds(slot.spelling for slot in slots)
    return slots[bisect_right(bounds, before) - 1 : bisect_left(bounds, bounds[-1] - after)]


def _slots(stream: Stream) -> list[Slot]:
    slots, chunk_start, width = [], stream.start, stream.tokenizer.embedding_size
    for chunk in stream.chunks:
        # The encoder drops an embedding made for another model, and the rest of the chunk moves up.
        kept = [entry for entry in chunk if isinstance(entry[0], int) or len(entry[0]) == width]
        for position, (token, _, segment) in enumerate(kept, chunk_start):
            if segment:  # start, end and padding have none
                slots.append(Slot(position, _spelling(stream, token) if isinstance(token, int) else ""))
        chunk_start += len(chunk)
    return slots


def _spell(stream: Stream, text: str) -> str:
    tokens = stream.tokenizer.tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"]
    return "".join(_spelling(stream, token) for token in tokens)


def _spelling(stream: Stream, token: int) -> str:
    return re.sub(stream.gaps, "", stream.tokenizer.inv_vocab[token])


def _bounds(spellings: Iterable[str]) -> list[int]:
    return list(accumulate(map(len, spellings), initial=0))
