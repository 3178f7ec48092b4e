"""A prompt as the other nodes receive it: encoded, with its concepts located among the tokens."""

from dataclasses import dataclass

import torch
from comfy.sd import CLIP

from ....pico_core.concepts import Concept
from ....pico_core.parsing.parser import Parse
from ....pico_core.picking.fusion import Pair, listed_pairs


@dataclass(frozen=True)
class TokenPositions:
    """Indices along the token axis of the encoded prompt."""

    concepts: tuple[tuple[int, ...], ...]  # one tuple a concept
    content: tuple[int, ...]  # every token but start, end, padding and a chat template


@dataclass(frozen=True, eq=False)
class ParsedPrompt:
    text: str  # without weights and other syntax, for the segmenter's text encoder
    concepts: tuple[Concept, ...]
    positions: TokenPositions | None  # None for a text encoder that the control does not know
    encodings: tuple[torch.Tensor, ...]  # the tensor of each CONDITIONING entry, [1, tokens, width]
    clip: CLIP
    parse: Parse  # before the concepts box and the limit, with the relations

    @property
    def apart(self) -> list[Pair]:
        return listed_pairs(self.concepts, self.parse.prompt.readable)
