"""The weights of one mask update, in the shapes that attention needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from ....pico_core.control.attention import token_weights
from ..text.conditioning import Placement


@dataclass(frozen=True)
class Target:
    """One chunk of the model's batch that carries the parsed prompt."""

    placement: Placement
    area: tuple[int, ...] | None  # in latent cells: the sizes, then the offsets


class Weighted(NamedTuple):
    tokens: Tensor  # the positions of those whose weight is not 1 everywhere
    weights: Tensor  # [images, pixels, those tokens]


class WeightMaps:
    """Each attention grid is fitted once, so that attention never waits for the CPU."""

    def __init__(self, weights: Tensor, groups: Sequence[Sequence[int]], latent_size: Sequence[int]) -> None:
        self._weights = functional.interpolate(weights, tuple(latent_size), mode="area")
        self._groups = groups
        self._all: dict[tuple[object, ...], Tensor] = {}
        self._weighted: dict[tuple[object, ...], Weighted] = {}
        self.images = len(weights)

    @property
    def were_read(self) -> bool:
        return bool(self._all)

    def region(self, target: Target) -> Tensor:
        if target.area is None:
            return self._weights
        height, width = target.area[: len(target.area) // 2][-2:]
        top, left = target.area[-2:]
        return self._weights[..., top : top + height, left : left + width]

    def all_tokens(self, target: Target, grid: tuple[int, ...], keys: int, device: torch.device) -> Tensor:
        """[images, pixels, keys]."""
        key = target, grid, keys, device
        if key not in self._all:
            self._all[key] = self._fit(target, grid, keys).to(device)
        return self._all[key]

    def weighted_tokens(self, target: Target, grid: tuple[int, ...], device: torch.device) -> Weighted:
        key = target, grid, device
        if key not in self._weighted:
            weights = self._fit(target, grid, target.placement.context_length)
            tokens = (weights != 1).flatten(0, 1).any(dim=0).nonzero()[:, 0]
            self._weighted[key] = Weighted(tokens.to(device), weights[..., tokens].to(device))
        return self._weighted[key]

    def _fit(self, target: Target, grid: tuple[int, ...], keys: int) -> Tensor:
        on_grid = functional.interpolate(self.region(target), grid, mode="area").flatten(2)
        return token_weights(on_grid, [target.placement.spread(group, keys) for group in self._groups], keys)
