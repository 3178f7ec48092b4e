"""A negative that steers away from the reversed prompt while the layout is decided."""

from comfy.sd import CLIP
from node_helpers import conditioning_set_values

from ....pico_core.roles.check import Check
from ....pico_core.roles.risk import Risk
from ..text.conditioning import Conditioning, encode

UNTIL = 0.3  # The reversed prompt names the same things, so later on it rubs them out.


def negative_for(check: Check, clip: CLIP, negative_prompt: str, until: float) -> tuple[Conditioning, str]:
    """Also gives a line for the report."""
    usual = encode(clip, negative_prompt)
    if not (check.risk in (Risk.MEDIUM, Risk.HIGH) and check.reversed_prompt and until):
        return usual, "The negative output is negative_prompt alone."
    early = encode(clip, ", ".join(filter(str.strip, [check.reversed_prompt, negative_prompt])))
    negative = conditioning_set_values(early, {"end_percent": until})
    if until < 1:
        negative += conditioning_set_values(usual, {"start_percent": until})
    return negative, f"The negative output has the reversed prompt for the first {until:.0%} of the run."
