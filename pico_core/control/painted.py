"""The user's own masks, matched with the concepts that they stand for."""

from collections.abc import Sequence

from torch import Tensor

from ..concepts import Concept


def match_masks(masks: Tensor | None, named: Sequence[int], concepts: Sequence[Concept]) -> dict[int, Tensor]:
    """Each mask, [height, width], by its concept's index. Unnamed, they go to the concepts in order."""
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
