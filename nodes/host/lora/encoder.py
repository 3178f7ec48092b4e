"""A CLIP whose LoRAs keep off the other characters' words."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import torch
from comfy.sd import CLIP
from comfy.sd1_clip import SDClipModel
from torch import Tensor, nn

from ....pico_core.concepts import Concept
from ....pico_core.lora.characters import find_characters
from ....pico_core.lora.words import words_of
from ....pico_core.parsing.choice import choose_concepts
from ....pico_core.parsing.parser import parse
from ..text.conditioning import Conditioning
from ..text.listening_clip import ListeningClip
from ..text.token_streams import Stream, UnlocatableError, token_streams
from ..text.tokens import locate_in
from ..text.wrapping import NO_WRAPPING, Wrapping
from .chain import Lora, append, chain_of, weights_of
from .hooks import Layers, spread


class ConfiningClip(ListeningClip):
    def encode_from_tokens(self, tokens: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        with _confined(self, tokens):
            return super().encode_from_tokens(tokens, *args, **kwargs)

    def encode_from_tokens_scheduled(self, tokens: dict[str, Any], *args: Any, **kwargs: Any) -> Conditioning:
        if self.patcher.forced_hooks is None or not self.use_clip_schedule:  # It calls the method above.
            return super().encode_from_tokens_scheduled(tokens, *args, **kwargs)
        with _confined(self, tokens):
            return super().encode_from_tokens_scheduled(tokens, *args, **kwargs)


def confining_clip(clip: CLIP, lora: Lora) -> ConfiningClip:
    clone = clip.clone()
    clone.__class__ = ConfiningClip
    append(clone.patcher, lora)
    return clone


@contextmanager
def _confined(clip: CLIP, tokens: dict[str, Any]) -> Iterator[None]:
    chain, network = chain_of(clip.patcher), clip.cond_stage_model
    layers = Layers([lora.adapters.encoder for lora in chain])
    with ExitStack() as hooks:
        if layers.adapters:
            texts = {getattr(own, "text", ""): getattr(own, "wrapping", None) for own in tokens.values()}
            masks = _TokenMasks(clip, chain, texts)
            for encoder in network.modules():
                if isinstance(encoder, SDClipModel):
                    hooks.callback(encoder.register_forward_pre_hook(masks.begin).remove)
            hooks.enter_context(layers.masked(network, masks))
        yield


class _TokenMasks:
    """A CLIP may hold several encoders, each with a text and tokens of its own."""

    def __init__(self, clip: CLIP, chain: Sequence[Lora], texts: Mapping[str, Wrapping | None]) -> None:
        self._streams: list[tuple[Stream, Tensor]] = []
        names = [lora.concept for lora in chain]
        for text in sorted(texts, key=len):
            choice = choose_concepts(parse(text))
            characters = find_characters(names, choice.concepts, choice.positions, strict=False)
            weights = weights_of(chain, characters)
            for stream, tokens in _located(clip, text, texts[text] or NO_WRAPPING, choice.concepts):
                length = sum(map(len, stream.chunks))
                words = [words_of(who, characters, tokens) for who in characters.owners]
                rows = [each.of_tokens(own, length) for each, own in zip(weights, words, strict=True)]
                self._streams.append((stream, torch.stack(rows)))
        self._shared = torch.tensor([each.shared for each in weights])
        self._tokens: Tensor | None = None

    def begin(self, _: nn.Module, inputs: tuple[Sequence[Sequence[Any]], ...]) -> None:
        """An encoder gets one row for each chunk, and an empty one more if the prompt has weights."""
        rows, self._tokens = inputs[0], None
        for stream, weights in self._streams:
            if _holds(rows, stream):
                self._tokens = self._shared[:, None].repeat(1, sum(map(len, rows)))
                self._tokens[:, : weights.shape[1]] = weights
                self._tokens = self._tokens.unflatten(1, (len(rows), -1))

    def __call__(self, name: str, out: Tensor) -> Tensor:
        if self._tokens is not None and self._tokens.shape[1:] == out.shape[:-1]:
            self._tokens = self._tokens.to(out)
            return spread(self._tokens, out)
        self._shared = self._shared.to(out)
        return spread(self._shared, out)


def _located(
    clip: CLIP, text: str, wrapping: Wrapping, concepts: Sequence[Concept]
) -> list[tuple[Stream, Sequence[Sequence[int]]]]:
    """The sampler's report says so if the words cannot be located."""
    try:
        streams = [stream._replace(start=0) for stream in token_streams(clip, text, 0, wrapping)]
        return [(stream, locate_in(stream, text, concepts, wrapping).concepts) for stream in streams]
    except UnlocatableError:
        return []


def _holds(rows: Sequence[Sequence[Any]], stream: Stream) -> bool:
    """Padding aside, in which SDXL's two encoders differ."""
    return len(rows) >= len(stream.chunks) and all(
        len(row) == len(chunk)
        and all(
            isinstance(given, int) and given == token
            for given, (token, _, segment) in zip(row, chunk, strict=True)
            if segment and isinstance(token, int)
        )
        for row, chunk in zip(rows, stream.chunks, strict=False)
    )
