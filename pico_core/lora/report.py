"""Who got which LoRA, in words and in a picture."""

from collections.abc import Iterator, Sequence

import torch
from PIL import Image
from torch import Tensor

from ..drawing.overlay import with_masks
from ..drawing.palette import as_batch, concept_label
from ..report import Line
from .characters import label
from .following import Following
from .regions import resized

PLACES = (
    ("at the top left", "at the top", "at the top right"),
    ("on the left", "in the middle", "on the right"),
    ("at the bottom left", "at the bottom", "at the bottom right"),
)
MIDDLE = 0.1  # either side of the picture's centre


def names_of(following: Following) -> list[str]:
    return [label(each) for each in following.characters.all[: following.characters.with_lora]]


def troubles(following: Following) -> Iterator[Line]:
    for who, name in enumerate(names_of(following)):
        if who in following.painted:
            if not following.painted[who].any():
                yield Line(f'The mask for "{name}" is empty, so its LoRA did nothing. Paint it.', who)
        elif following.picture is None and not following.is_placed(who):
            yield Line(f'The run ended before "{name}" could be looked for. Use more steps or a mask.', who)
        elif not following.is_placed(who):
            yield Line(
                f'"{name}" was not found, so its LoRA was spread over the free part of the picture. '
                "Try another seed, or connect a mask.",
                who,
            )
        elif who in following.guessed:
            yield Line(f'"{name}" touches another character, and the line between them is a guess.', who)


def assignments(following: Following, files: Sequence[str]) -> Iterator[Line]:
    names, masks = names_of(following), following.masks()
    for file, who in zip(files, following.characters.owners, strict=True):
        if who is not None and masks[who].any():
            where = "in your mask" if who in following.painted else f"found {_place(masks[who])}"
            yield Line(f'{file} went to "{names[who]}", {where} (mask {who + 1}).', who)


def overlay(following: Following) -> Tensor | None:
    """The last preview that was segmented, with the characters outlined and numbered."""
    if following.picture is None:
        return None
    picture = Image.fromarray(following.picture.numpy())
    picture = picture.resize((2 * picture.width, 2 * picture.height))
    labels = {who: concept_label(who, name) for who, name in enumerate(names_of(following))}
    return as_batch(with_masks(picture, resized(following.masks(), picture.size[::-1]), labels))


def _place(mask: Tensor) -> str:
    def third(profile: Tensor) -> int:
        offset = float(torch.linspace(-0.5, 0.5, len(profile)) @ profile / profile.sum())
        return 1 + (offset > MIDDLE) - (offset < -MIDDLE)

    return PLACES[third(mask.sum(dim=1))][third(mask.sum(dim=0))]
