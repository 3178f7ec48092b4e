"""Tells the user's own words from what a text encoder node puts round them."""

import re
from typing import NamedTuple

PICTURE = r"(?:(?:Picture|Image) ?\d+: ?)?<\|vision_start\|>(?:<\|image_pad\|>)*<\|vision_end\|>"
# A chat up to the user's turn, Lumina's system prompt, and the slots of Qwen's pictures.
BEFORE = re.compile(rf"(?s:.*<\|im_start\|>user\n)?(?s:.*<Prompt Start> ?)?(?:\s*{PICTURE})*")
END_OF_TURN = "<|im_end|>"
MARKUP = re.compile(rf"{PICTURE}|<\|\w+\|>")


class Wrapping(NamedTuple):
    before: str = ""
    after: str = ""
    template: str | None = None  # in place of the tokenizer's own chat template


NO_WRAPPING = Wrapping()


def unwrapped(text: str, template: str | None) -> tuple[str, Wrapping | None]:
    """The user's words, and what was round them. None if markup also lay among or after them."""
    rest = BEFORE.sub("", text, count=1)
    words, *after = rest.partition(END_OF_TURN)
    wrapping = Wrapping(text.removesuffix(rest), "".join(after), template)
    # Places are counted from the encoding's end, and a picture takes an unknown number of them.
    if MARKUP.search(words) or "<|image_pad|>" in wrapping.after + (template or "").partition("{}")[2]:
        return MARKUP.sub(" ", words), None
    return words, wrapping
