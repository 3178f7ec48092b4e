"""The user's own masks, matched with the concepts that they stand for."""

import re
from collections.abc import Sequence

from torch import Tensor

from ..concepts import Concept
from ..parsing.phrase_finder import search_key


def match_masks(masks: Tensor | None, names: str, concepts: Sequence[Concept]) -> dict[int, Tensor]:
    """Each mask, [height, width], by its concept's index. Without names they go to the concepts in order."""
    named = concepts_named(names, concepts, "masks_for")
    if masks is None:
        if named:
            raise ValueError(
                "masks_for names concepts, but no masks are connected. Connect them, or clear it."
            )
        return {}
    masks = masks.reshape(-1, *masks.shape[-2:]).float().cpu().nan_to_num().clamp(0, 1)
    owners = named or list(range(len(concepts)))[: len(masks)]
    if len(set(owners)) != len(masks) or len(owners) != len(masks):
        listed = "; ".join(concepts[index].phrase for index in owners)
        raise ValueError(f"There are {len(masks)} masks for these concepts: {listed}. Give each one mask.")
    for index, mask in zip(owners, masks, strict=True):
        if not mask.any():
            raise ValueError(f"The mask for {concepts[index].phrase!r} is empty. Paint it, or leave it out.")
    return dict(zip(owners, masks, strict=True))


def concepts_named(names: str, concepts: Sequence[Concept], box: str) -> list[int]:
    """The index of each concept listed in the input called `box`. A word of each is enough."""
    return [_index_of(name.strip(), concepts, box) for name in re.split("[,;，、\n]", names) if name.strip()]


def _index_of(name: str, concepts: Sequence[Concept], box: str) -> int:
    wanted, phrases = set(search_key(name)), [set(search_key(concept.phrase)) for concept in concepts]
    matches = [i for i, words in enumerate(phrases) if words == wanted] or [
        i for i, words in enumerate(phrases) if wanted <= words
    ]
    if len(matches) != 1:
        listed = "; ".join(concept.phrase for concept in concepts)
        raise ValueError(f"{name!r} in {box} fits {len(matches)} concepts, not one. They are: {listed}.")
    return matches[0]
