"""Conditioning carries no text, so each encoding's text is remembered for as long as the encoding lives."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from comfy.sd import CLIP
from torch import Tensor
from torch.utils.weak import WeakTensorKeyDictionary

from ....pico_core.parsing.choice import Choice, choose_concepts
from ....pico_core.parsing.parser import Parse, parse
from .conditioning import Conditioning, starts_of
from .prompt import ParsedPrompt
from .token_streams import UnlocatableError
from .tokens import locate_concepts, notes_on
from .wrapping import NO_WRAPPING, Wrapping


@dataclass(frozen=True, eq=False)
class Source:
    text: str
    clip: CLIP
    locatable: bool = True  # The encoding is of this text alone, inside its wrapping.
    chosen: tuple[Parse, Choice] | None = None  # by PiCo Concept Parser
    wrapping: Wrapping = NO_WRAPPING

    def parsed(self, encodings: Iterable[Tensor]) -> ParsedPrompt:
        parsed, choice = self.chosen or (parsed := parse(self.text), choose_concepts(parsed))
        prompt = ParsedPrompt(parsed, choice, None, tuple(encodings), self.clip)
        if not self.locatable:
            return prompt
        length = prompt.encodings[0].shape[1]
        try:
            tokens = locate_concepts(self.clip, self.text, choice.concepts, length, self.wrapping)
        except UnlocatableError as reason:
            note = f"Picking works, but the control does not: {reason}."
            return replace(prompt, choice=choice.with_notes(note))
        return replace(prompt, choice=choice.with_notes(*notes_on(tokens, choice.concepts)), tokens=tokens)


_sources = WeakTensorKeyDictionary()


def remember(encodings: Iterable[Tensor], source: Source) -> None:
    for encoding in encodings:
        _sources[encoding] = source


def prompt_in(contexts: Iterable[Tensor]) -> ParsedPrompt | None:
    """The prompt that some conditioning's tensors hold. Texts that were joined are read as one."""
    found: dict[Source, list[Tensor]] = {}
    for encoding in (encoding for context in contexts for encoding in _encodings_in(context)):
        found.setdefault(_sources[encoding], []).append(encoding)
    if not found:
        return None
    first, texts = next(iter(found)), dict.fromkeys(source.text for source in found)
    encodings = [encoding for own in found.values() for encoding in own]
    if len(texts) == 1:
        return first.parsed(encodings)
    if edited := next((source for source in found if source.chosen), None):
        return edited.parsed(found[edited])
    return Source("\nBREAK\n".join(texts), first.clip, locatable=False).parsed(encodings)


def _encodings_in(context: Tensor) -> list[Tensor]:
    """Most nodes pass the tensor on as it is. Concat puts several in a row."""
    if context in _sources:
        return [context]
    at = {start: encoding for encoding in list(_sources) for start in starts_of(encoding, context)}
    return [at[start] for start in sorted(at)]


def required_prompt(positive: Conditioning) -> ParsedPrompt:
    if prompt := prompt_in(context for context, _ in positive):
        return prompt
    raise ValueError(
        "The prompt's text did not reach this node. Connect the concepts output of PiCo Concept Parser, or "
        "a positive that was encoded by that node or with PiCo Auto's clip."
    )
