"""Which tokenizers' tokens make up an encoded prompt, and in what order, for each kind of text encoder."""

from typing import Any, NamedTuple

from comfy.sd import CLIP
from comfy.sd1_clip import SDTokenizer
from torch import Tensor
from transformers import CLIPTokenizer

from .wrapping import Wrapping

type Chunk = list[tuple[int | Tensor, float, int]]  # token or embedding vector, weight, segment number

# What marks white space in each vocabulary, with T5's token for the characters that it lacks.
CLIP_GAPS, T5_GAPS, LLM_GAPS = "</w>", "▁|<unk>", "[ĠĊĉč]"
CHAT_TOKENIZERS = (
    "ZImageTokenizer",
    "QwenImageTokenizer",
    "Krea2Tokenizer",
    "Flux2Tokenizer",
    "KleinTokenizer",
    "KleinTokenizer8B",
)


class UnlocatableError(Exception):
    """This text encoder's tokens cannot be matched with the prompt."""


class Stream(NamedTuple):
    tokenizer: SDTokenizer
    chunks: list[Chunk]
    gaps: str  # a pattern
    start: int = 0  # its place in the encoding; below 0 if the encoder cuts off its beginning
    template: str | None = None  # A chat template goes round the prompt, whose weights are then plain text.


def token_streams(clip: CLIP, prompt: str, encoded_length: int, wrapping: Wrapping) -> list[Stream]:
    """Any pictures are left out. They come before the prompt, so no place counted from the end moves."""
    tokenizers, options = clip.tokenizer, {"llama_template": wrapping.template} if wrapping.template else {}
    tokens = clip.tokenize(wrapping.before + prompt + wrapping.after, return_word_ids=True, **options)

    def at_the_end(name: str, gaps: str, template: str | None = None) -> Stream:
        start = encoded_length - sum(map(len, tokens[name]))
        return Stream(getattr(tokenizers, name), tokens[name], gaps, start, template)

    match type(tokenizers).__name__:
        case "FluxTokenizer":
            return [at_the_end("t5xxl", T5_GAPS)]
        case "SD3Tokenizer":  # Any of its three encoders may be left out.
            encoders = clip.cond_stage_model
            clips = {name: tokens[name] for name in "lg" if getattr(encoders, f"clip_{name}")}
            first = [_clip_stream(tokenizers, clips)] if clips else []
            return first + ([at_the_end("t5xxl", T5_GAPS)] if encoders.t5xxl else [])
        case "PixArtTokenizer":  # Chroma's
            return [Stream(tokenizers.clip_t5xxl, tokens["t5xxl"], T5_GAPS)]
        case name if name in CHAT_TOKENIZERS:
            return [at_the_end(tokenizers.clip, LLM_GAPS, wrapping.template or tokenizers.llama_template)]
        case "AnimaTokenizer":  # The model lays the LLM's encoding out again, along T5's tokens.
            return [Stream(tokenizers.t5xxl, tokens["t5xxl"], T5_GAPS)]
    return [_clip_stream(tokenizers, tokens)]


def _clip_stream(tokenizers: Any, tokens: dict[str, list[Chunk]]) -> Stream:
    """SDXL's encoders share their positions, unless an embedding fits only one. Then the wider counts."""
    named: dict[str, Any] = {name: getattr(tokenizers, f"clip_{name}", None) for name in tokens}
    if not all(isinstance(getattr(each, "tokenizer", None), CLIPTokenizer) for each in named.values()):
        raise UnlocatableError(f"it does not know this text encoder ({', '.join(tokens)})")
    name = max(named, key=lambda name: named[name].embedding_size)
    return Stream(named[name], tokens[name], CLIP_GAPS)
