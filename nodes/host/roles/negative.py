"""A negative that steers away from the reversed clause while the layout is decided."""

from comfy.sd import CLIP
from node_helpers import conditioning_set_values

from ....pico_core.roles.check import Check
from ....pico_core.roles.risk import Risk
from ..text.conditioning import Conditioning, encode

UNTIL = 0.3  # The reversed clause names the same things, so later on it rubs them out.


def negative_for(check: Check, clip: CLIP, negative_prompt: str, until: float) -> tuple[Conditioning, str]:
    """Also says what was done."""
    usual = encode(clip, negative_prompt)
    if check.risk is not Risk.HIGH:
        return usual, "Your negative prompt is unchanged."
    if not check.to_avoid:
        return usual, "Your negative prompt is unchanged, because the prompt asks for the reverse too."
    if not until:
        return usual, "Your negative prompt is unchanged, because reverse_until is 0."
    added = ", ".join(check.to_avoid)
    early = encode(clip, ", ".join(filter(str.strip, [added, negative_prompt])))
    negative = conditioning_set_values(early, {"end_percent": until})
    if until < 1:
        negative += conditioning_set_values(usual, {"start_percent": until})
    return negative, (
        f'PiCo added "{added}" to the negative output for the first {until:.0%} of the run. '
        "At CFG 1 a negative has no effect."
    )
