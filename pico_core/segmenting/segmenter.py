"""What the method asks of a segmenter, and of an image-text scorer. CLIPSeg is both."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol, runtime_checkable

from torch import Tensor

PRESENT = 0.5  # the presence from which a thing counts as there


class Box(NamedTuple):
    """In shares of the image's sides."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @property
    def size(self) -> tuple[float, float]:
        return self.right - self.left, self.bottom - self.top

    def holds(self, point: tuple[float, float]) -> bool:
        return self.left <= point[0] <= self.right and self.top <= point[1] <= self.bottom


@dataclass(frozen=True, eq=False)
class Instance:
    """One thing in an image, as far as the segmenter can tell."""

    mask: Tensor  # [height, width] of booleans, at the segmenter's own size
    presence: float
    most: float = 1  # how many it may really be, if the segmenter cannot separate things that touch
    may_be_a_piece: bool = False  # of another instance

    @cached_property
    def area(self) -> float:
        return float(self.mask.float().mean())

    @cached_property
    def box(self) -> Box:
        (top, left), (bottom, right) = (ends.tolist() for ends in self.mask.nonzero().aminmax(dim=0))
        height, width = self.mask.shape
        return Box(left / width, top / height, (right + 1) / width, (bottom + 1) / height)


@dataclass(frozen=True, eq=False)
class Segmentation(ABC):
    """Float32, on the CPU. Each segmenter has a kind of its own, which knows the range of its values."""

    logits: Tensor  # [images, queries, height, width]
    embeddings: Tensor | None  # [images, width], from the same vision pass, if the segmenter is a scorer too

    @property
    @abstractmethod
    def presence(self) -> Tensor:
        """[images, queries]: 0 for what the segmenter gives an absent thing, and 1 for a present one."""

    @abstractmethod
    def instances(self, image: int, query: int, rivals: Sequence[int] = ()) -> list[Instance]:
        """The surest first. `rivals` are queries for other things, which cannot be in the same place."""


class Segmenter(Protocol):
    def segment(self, images: Tensor, queries: Sequence[str]) -> Segmentation:
        """Find each query in each image. Images are [images, height, width, 3] in 0..1."""


@runtime_checkable
class ImageTextScorer(Protocol):
    def embed(self, text: str) -> Tensor:
        """The text's embedding, [width], to compare with a segmentation's."""
