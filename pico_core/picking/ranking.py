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
    presence: tuple[float, ...] = ()  # of each concept, 0..1
    faults: tuple[str, ...] | None = None  # what the check found wrong; None if it was not previewed
    thumbnail: Tensor = field(default_factory=lambda: torch.zeros(1, 1, 3, dtype=torch.uint8))

    @property
    def passed(self) -> bool:
        return self.faults == ()

    @property
    def outcome(self) -> str:
        if self.faults is None:
            return "Not previewed"
        return f"Wrong: {'; '.join(self.faults)}" if self.faults else "Passed"


@dataclass(frozen=True, eq=False)
class Ranking:
    entries: Sequence[Scored]  # best first
    wanted: int
    shape: tuple[int, ...] | None = None  # of the latent that it is for; None when nothing was scored
    run: object = None  # equal only to the run that the previews foretell
    evaluations: int = 0  # of the model, spent on the search
    is_chosen: bool = False  # The user chose the first seed, which outranks any rank that is asked for.

    @property
    def seeds(self) -> tuple[int, ...]:
        return tuple(entry.seed for entry in self.entries)

    @property
    def shown(self) -> Sequence[Scored]:
        """Those that were previewed, or all if there was no search."""
        return [entry for entry in self.entries if entry.faults is not None] or self.entries

    def table(self, names: Sequence[str]) -> list[str]:
        """One line a scored seed."""
        return [
            f"{rank}. seed {entry.seed}: score {entry.score:.2f} (ITM {entry.itm:.2f}, "
            + ", ".join(f"{name} {value:.2f}" for name, value in zip(names, entry.presence, strict=True))
            + "). "
            + entry.outcome
            for rank, entry in enumerate(self.entries, 1)
            if entry.faults is not None
        ]

    def passed(self, seed: int, run: object) -> bool | None:
        """Whether that seed's preview passed the check. None if no preview foretells that run."""
        previewed = (entry for entry in self.entries if entry.seed == seed and entry.faults is not None)
        return next((entry.passed for entry in previewed if run == self.run), None)
