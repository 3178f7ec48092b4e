"""Installing the edit in a transformer's attention, for one call, on top of any other override."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from torch import Tensor

from ....pico_core.control.attention import joint_attention_change, split_heads
from ..models.families import Layout
from .weight_maps import Weighted

type Options = dict[str, Any]
type Kernel = Callable[..., Tensor]
OVERRIDE = "optimized_attention_override"


class AttentionOverride:
    """The host sends it every attention call of one pass, and it knows the right ones by their shapes.

    `chunks` has one item for each chunk of the batch, which is `images` rows.
    """

    def __init__(
        self, options: Options, layout: Layout, chunks: Sequence[Weighted | None], images: int
    ) -> None:
        self._previous = options.get(OVERRIDE)
        self._layout, self._expected = layout, (images * len(chunks), layout.queries, layout.keys)
        self.edits = [
            (slice(index * images, (index + 1) * images), weighted)
            for index, weighted in enumerate(chunks)
            if weighted and len(weighted.tokens)
        ]
        self._others: set[tuple[int, int, int]] = set()
        self.matches = 0

    def __call__(self, kernel: Kernel, *args: Any, **kwargs: Any) -> Tensor:
        result = self._previous(kernel, *args, **kwargs) if self._previous else kernel(*args, **kwargs)
        return self._edited(result, kernel, *args, **kwargs)

    def check_shapes(self) -> None:
        """A pass with no attention at all is no fault: caches skip whole passes."""
        if self._others and not self.matches:
            raise ValueError(
                "PiCo Referring Mask Control: another patch has reshaped attention. Expected rows, queries "
                f"and keys of {self._expected}, but got {max(self._others)}. Patches that add tokens, such "
                "as USO's style reference, do this: remove that patch or this control."
            )

    def _edited(
        self,
        result: Tensor,
        kernel: Kernel,
        q: Tensor,
        k: Tensor,
        v: Tensor,
        heads: int,
        mask: Tensor | None = None,
        skip_reshape: bool = False,
        **kwargs: Any,
    ) -> Tensor:
        if (shape := (len(q), q.shape[-2], k.shape[-2])) != self._expected:
            self._others.add(shape)
            return result
        self.matches += 1
        if self.matches % self._layout.every or not self.edits:
            return result
        if not skip_reshape:  # SD3's values alone come with an axis of heads.
            q, k, v = (split_heads(tensor.flatten(2), heads) for tensor in (q, k, v))
        result, pixels = result.clone(), self._layout.pixels
        for rows, weighted in self.edits:
            # Not through the other override, which may add terms of its own.
            attend = partial(kernel, heads=heads, mask=_part(mask, rows, pixels), skip_reshape=True, **kwargs)
            result[rows, pixels] += joint_attention_change(
                attend, q[rows, :, pixels], k[rows], v[rows], *weighted
            )
        return result


def _part(mask: Tensor | None, rows: slice, queries: slice) -> Tensor | None:
    """A mask is [..., queries, keys], and any axis but the last may be broadcast."""
    if mask is None:
        return None
    mask = mask[rows] if mask.ndim > 2 and len(mask) > 1 else mask
    return mask[..., queries, :] if mask.shape[-2] > 1 else mask
