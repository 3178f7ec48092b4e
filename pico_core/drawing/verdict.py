"""An image with its verdict drawn on it."""

from collections.abc import Sequence

import numpy as np
import torch
from PIL import Image, ImageOps
from torch import Tensor
from torch.nn import functional

from ..auto.policy import Outcome
from ..checking.verdict import Status, Verdict
from .overlay import with_masks
from .palette import BACKGROUND, LINE, MARGIN, as_batch, as_picture, concept_label, write_tag

SIDE = 512
PASSED, FAILED, UNCHECKED = "#7bd88f", "#ff8a80", "#bdc1c6"


def with_verdict(image: Tensor, verdict: Verdict, caption: str = "") -> Image.Image:
    """Each thing that was found is outlined, under a banner."""
    picture = ImageOps.contain(as_picture(image), (SIDE, SIDE))
    wrong = {finding.thing.concept for finding in verdict.unmet}
    masks: dict[int, Tensor] = {}
    labels: dict[int, str] = {}
    for thing, instances in verdict.instances.items():
        if instances and thing.concept not in masks:
            masks[thing.concept] = torch.stack([instance.mask for instance in instances]).any(dim=0).float()
            labels[thing.concept] = concept_label(
                thing.concept, thing.name + " (wrong)" * (thing.concept in wrong)
            )
    if masks:
        fitted = functional.interpolate(
            torch.stack([*masks.values()])[None], picture.size[::-1], mode="bilinear"
        )
        picture = with_masks(picture, fitted[0], labels)
    framed = Image.new("RGB", (SIDE, picture.height + LINE + MARGIN), BACKGROUND)
    framed.paste(picture, ((SIDE - picture.width) // 2, LINE + MARGIN))
    colour = FAILED if wrong else PASSED if verdict.having(Status.MET) else UNCHECKED
    write_tag(framed, (0, 0), caption + verdict.headline, colour, size=20)
    return framed


def as_images(pictures: Sequence[Image.Image]) -> Tensor:
    return torch.cat(list(map(as_batch, pictures)))


def before_and_after(outcome: Outcome, heading: str) -> Image.Image:
    """Side by side, or the one image if it was not changed."""
    shown = {"Before. ": outcome.original, "After. ": outcome.best} if outcome.kept else {"": outcome.best}
    pictures = (with_verdict(each.image, each.verdict, heading + when) for when, each in shown.items())
    return Image.fromarray(np.hstack([np.asarray(picture) for picture in pictures]))
