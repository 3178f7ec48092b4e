"""What the method asks of a segmenter, and of an image-text scorer. CLIPSeg is both."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, runtime_checkable

from torch import Tensor


class Segmentation(NamedTuple):
    """Float32, on the CPU."""

    logits: Tensor  # [images, queries, height, width]
    embeddings: Tensor  # [images, width], from the same vision pass if the segmenter is also a scorer


class Segmenter(Protocol):
    def segment(self, images: Tensor, queries: Sequence[str]) -> Segmentation:
        """Find each query in each image. Images are [images, height, width, 3] in 0..1."""


@runtime_checkable
class ImageTextScorer(Protocol):
    def embed(self, text: str) -> Tensor:
        """The text's embedding, [width], to compare with a segmentation's."""
