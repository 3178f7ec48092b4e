"""A prompt as the other nodes receive it: encoded, with its concepts located among the tokens."""

import re
from dataclasses import dataclass
from functools import cached_property

import torch
from comfy.sd import CLIP

from ....pico_core.checking.requirements import Requirements, requirements_of
from ....pico_core.concepts import Concept, index_of
from ....pico_core.parsing.choice import Choice
from ....pico_core.parsing.parser import Parse
from ....pico_core.parsing.syntax import read_prompt


@dataclass(frozen=True)
class TokenPositions:
    """Indices along the token axis of the encoded prompt."""

    concepts: tuple[tuple[int, ...], ...]  # one tuple a concept
    content: tuple[int, ...]  # every token but start, end, padding and a chat template


@dataclass(frozen=True, eq=False)
class ParsedPrompt:
    parse: Parse  # before the concepts box and the limit, with the relations
    choice: Choice
    tokens: TokenPositions | None  # None for a text encoder that the control does not know
    encodings: tuple[torch.Tensor, ...]  # the tensor of each CONDITIONING entry, [1, tokens, width]
    clip: CLIP

    @property
    def text(self) -> str:
        """Without weights and other syntax, for the segmenter's text encoder."""
        return self.parse.prompt.plain

    @property
    def concepts(self) -> tuple[Concept, ...]:
        return self.choice.concepts

    @cached_property
    def requirements(self) -> Requirements:
        return requirements_of(self.concepts, self.choice.positions, self.parse.prompt.readable)

    @property
    def names(self) -> list[str]:
        return [concept.phrase for concept in self.concepts]

    def named(self, names: str, box: str) -> list[int]:
        """The index of each concept listed in the input called `box`. A word of each is enough."""
        listed = filter(str.strip, re.split("[,;，、\n]", names))
        return [index_of(read_prompt(name).readable.strip(), self.concepts, box) for name in listed]
