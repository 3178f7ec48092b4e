"""The outcome of a search."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor


@dataclass(frozen=True, eq=False)
class Scored:
    seed: int
    score: float = math.nan
    itm: float = math.nan
    peaks: tuple[float, ...] = ()  # how sure the segmenter is of each concept, 0..1
    thumbnail: Tensor = field(default_factory=lambda: torch.zeros(1, 1, 3, dtype=torch.uint8))


@dataclass(frozen=True)
class PreviewedRun:
    """The run that the previews stood for."""

    shape: tuple[int, ...]  # of one latent


@dataclass(frozen=True, eq=False)
class Ranking:
    entries: Sequence[Scored]  # best first
    wanted: int
    run: PreviewedRun | None = None  # None when nothing was scored
    evaluations: int = 0  # of the model, spent on the search

    @property
    def seeds(self) -> tuple[int, ...]:
        return tuple(entry.seed for entry in self.entries)

    def table(self, names: Sequence[str]) -> list[str]:
        """One line a scored seed."""
        return [
            f"{rank}. seed {entry.seed}: score {entry.score:.2f} (ITM {entry.itm:.2f}, "
            + ", ".join(f"{name} {peak:.2f}" for name, peak in zip(names, entry.peaks, strict=True))
            + ")"
            for rank, entry in enumerate(self.entries if self.run else (), 1)
        ]

    def previewed(self, seed: int, shape: Sequence[int]) -> tuple[float, ...] | None:
        """The peaks of the preview that foretells this run, if there was one."""
        if self.run and seed in self.seeds and tuple(shape) == (1, *self.run.shape):
            return self.entries[self.seeds.index(seed)].peaks
        return None
