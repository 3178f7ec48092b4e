"""What the control's last masks tell the user."""

from collections.abc import Iterator, Sequence

from torch import Tensor

from ..concepts import Kind
from ..method import Method
from ..picking.scores import intensity
from .method import Cast, ControlSettings
from .paper import FOUND, overlap
from .rivalry import rivals_among

CONFUSED = 0.6  # the overlap from which two masks are taken to cover one thing


def findings(masks: Tensor, names: Sequence[str], cast: Cast, settings: ControlSettings) -> Iterator[str]:
    """For one image's masks: [concepts, height, width]."""
    for index, peak in enumerate(intensity(masks).tolist()):
        if index in cast.painted:
            outcome = "your mask"
        elif peak >= FOUND:
            outcome = f"found ({peak:.2f})"
        elif settings.method == Method.BALANCED and cast.kinds[index] != Kind.SUBJECT:
            outcome = "not found, left uncontrolled"
        else:
            outcome = f"not found ({peak:.2f})"
        yield f"{names[index]}: {outcome}"
    confused = (overlap(masks[None])[0] >= CONFUSED) & rivals_among(cast.kinds)
    for one, other in confused.triu(diagonal=1).nonzero().tolist():
        yield (
            f"The masks of {names[one]} and {names[other]} overlap, so their attributes may mix. "
            "Connect a mask for each to the control."
        )
