"""A CLIP that encodes as any other does, and remembers which text each encoding came from."""

from typing import Any, Self

from comfy.sd import CLIP
from torch import Tensor

from .conditioning import Conditioning
from .sources import Source, remember
from .wrapping import Wrapping, unwrapped

POOLED_ONLY = "l"  # Beside another encoder, CLIP-L often gets only a summary of the prompt.
KNOWN_OPTIONS = ("images", "llama_template")


class _Tokens(list):
    """One encoder's tokens. The SDXL and Flux nodes mix those of several texts."""

    text: str  # the user's own words
    wrapping: Wrapping | None  # None if they cannot be found among the tokens


class ListeningClip(CLIP):
    def clone(self, *args: Any, **kwargs: Any) -> Self:
        """Load LoRA and Clip Skip clone it, and ComfyUI's own clone is always a plain CLIP."""
        clone = super().clone(*args, **kwargs)
        clone.__class__ = type(self)
        return clone

    def tokenize(self, text: str, return_word_ids: bool = False, **options: Any) -> dict[str, Any]:
        tokens = super().tokenize(text, return_word_ids, **options)
        words, wrapping = unwrapped(text, options.get("llama_template"))
        if any(value is not None and name not in KNOWN_OPTIONS for name, value in options.items()):
            wrapping = None
        for name, chunks in tokens.items():
            if isinstance(chunks, list):
                tokens[name] = marked = _Tokens(chunks)
                marked.text, marked.wrapping = words, wrapping
        return tokens

    def encode_from_tokens(self, tokens: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        result = super().encode_from_tokens(tokens, *args, **kwargs)
        encoding = result["cond"] if isinstance(result, dict) else result
        self._remember(tokens, [encoding[0] if isinstance(encoding, tuple) else encoding])
        return result

    def encode_from_tokens_scheduled(self, tokens: dict[str, Any], *args: Any, **kwargs: Any) -> Conditioning:
        conditioning = super().encode_from_tokens_scheduled(tokens, *args, **kwargs)
        self._remember(tokens, [encoding for encoding, _ in conditioning])
        return conditioning

    def _remember(self, tokens: dict[str, Any], encodings: list[Tensor]) -> None:
        marked = {name: chunks for name, chunks in tokens.items() if isinstance(chunks, _Tokens)}
        if not marked:
            return
        main = max(marked, key=lambda name: (bool(marked[name].text.strip()), name != POOLED_ONLY))
        text, wrapping = marked[main].text, marked[main].wrapping
        if wrapping and all(chunks.text == text for chunks in marked.values()):
            remember(encodings, Source(text, self, wrapping=wrapping))
        else:
            remember(encodings, Source(text, self, locatable=False))


def listening(clip: CLIP) -> ListeningClip:
    if isinstance(clip, ListeningClip):
        return clip
    clone = clip.clone()
    clone.__class__ = ListeningClip
    return clone
