"""What the method asks of a segmenter."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from torch import Tensor


class Sighting(NamedTuple):
    """Float32, on the CPU."""

    logits: Tensor  # [images, queries, height, width]
    embeddings: Tensor  # [images, width], comparable with `Segmenter.embed`


class Segmenter(Protocol):
    def embed(self, text: str) -> Tensor:
        """The text's embedding: [width]."""

    def look(self, images: Tensor, queries: Sequence[str]) -> Sighting:
        """Find each query in each image. Images are [images, height, width, 3] in 0..1."""
