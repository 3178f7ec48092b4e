"""Who is who in one image. Bodies are [characters, height, width] of booleans, and empty if not found."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import torch
from scipy.optimize import linear_sum_assignment
from torch import Tensor

from ..checking.colours import Swatches
from ..checking.positions import DIRECTIONS
from ..checking.requirements import Requirements
from ..concepts import Kind, Side
from ..segmenting.heat_maps import EDGE
from ..segmenting.segmenter import Instance, Segmentation
from .characters import Characters
from .cuts import cuts_of
from .regions import distances, reach, resized

# What each kind of evidence is worth, beside a description that fits perfectly at 1.
SIDE = 3.0  # A stated side decides.
STAYING = 0.2  # so that only a plain difference moves a LoRA to another body
ORDER = 0.02  # With nothing else to go by, the first character is the leftmost.

TOUCHING = 0.02  # of the picture's size


class Found(NamedTuple):
    bodies: Tensor
    guessed: frozenset[int]  # characters that share one outline, in which no line between them shows


class Search:
    """What to look for. Characters of one kind are found together, and then told apart."""

    def __init__(self, characters: Characters, wanted: Requirements) -> None:
        self.characters, self.with_lora, self.wanted = characters.all, characters.with_lora, wanted
        # A character's own thing comes first, and its parts follow.
        self.things = [
            [thing for index in each.concepts for thing in wanted.things if thing.concept == index]
            for each in characters.all
        ]
        nouns = [things[0].noun for things in self.things]
        heads = [noun.split()[-1] for noun in nouns]  # An old man and a young man are both found as "man".
        self.kinds = [head if heads.count(head) > 1 else own for own, head in zip(nouns, heads, strict=True)]
        self.queries = list(dict.fromkeys([*self.kinds, *(t.noun for things in self.things for t in things)]))

    def find(self, image: Tensor, seen: Segmentation, earlier: Tensor) -> Found:
        """`seen` holds this one image under `queries`. The bodies come at the size of `earlier`."""
        return _Matcher(self, image, seen, earlier).found()


class _Matcher:
    def __init__(self, search: Search, image: Tensor, seen: Segmentation, earlier: Tensor) -> None:
        self._search, self._seen, self._earlier = search, seen, earlier
        self._swatches = Swatches(image, search.wanted, seen.logits.shape[-2:])

    def found(self) -> Found:
        kinds = list(dict.fromkeys(self._search.kinds))
        bodies, guessed, spare = torch.zeros_like(self._earlier), set(), []
        for query, kind in enumerate(kinds):
            group = [who for who, own in enumerate(self._search.kinds) if own == kind]
            instances = self._seen.instances(0, query, [q for q in range(len(kinds)) if q != query])
            instances, is_guess = self._parted(group, instances, kind)
            guessed |= set(group) if is_guess else set()
            matched = self._matched(group, [each for each in instances if not each.may_be_a_piece])
            for who, instance in matched.items():
                bodies[who] = self._on_grid(instance)
            spare += [(group, each) for each in instances if each not in matched.values()]
        away, has_everyone = distances(bodies), bodies[: self._search.with_lora].flatten(1).any(dim=1).all()
        for group, instance in spare:
            # While somebody is missing, a second "man" may well be the woman, and is left to her.
            if has_everyone or instance.may_be_a_piece:
                mask = self._on_grid(instance)
                bodies[_nearest(away[:, mask].amin(dim=1), group)] |= mask
        return Found(self._dressed(bodies), frozenset(guessed))

    def _parted(self, group: list[int], instances: list[Instance], kind: str) -> tuple[list[Instance], bool]:
        """Characters that touch may be one instance. Also whether the line between them is a guess."""
        wholes = [each for each in instances if not each.may_be_a_piece]
        if not 0 < len(wholes) < len(group):
            return instances, False
        crowd = max(wholes, key=lambda each: each.area)
        others = [each for each in wholes if each is not crowd]
        stacked = any(self._search.characters[who].side in (Side.ABOVE, Side.BELOW) for who in group)
        count, options = len(group) - len(others), []
        as_one = self._fit(group, others + [crowd] * count)
        for cut in cuts_of(crowd.mask, count, self._heat(kind), self._earlier[group], stacked):
            if cut.pieces.flatten(1).any(dim=1).all():
                pieces = [replace(crowd, mask=mask, most=1) for mask in cut.pieces]
                gain = self._fit(group, others + pieces) - as_one
                if cut.is_seen or crowd.most > 1 or gain > STAYING:
                    options.append((gain + STAYING * cut.is_seen, pieces, not cut.is_seen))
        if not options:
            return instances, False
        _, pieces, is_guess = max(options, key=lambda option: round(option[0], 1))
        return [each for each in instances if each is not crowd] + pieces, is_guess

    def _fit(self, group: Sequence[int], instances: Sequence[Instance]) -> float:
        """The mean likeness, when each character has the instance that suits the group best."""
        scores = self._likenesses(group, instances).numpy()
        return float(scores[linear_sum_assignment(scores, maximize=True)].mean())

    def _matched(self, group: Sequence[int], instances: Sequence[Instance]) -> dict[int, Instance]:
        if not instances:
            return {}
        centres = torch.tensor([each.box.centre for each in instances])
        masks = torch.stack([self._on_grid(each) for each in instances])
        scores = self._likenesses(group, instances) + STAYING * _overlaps(self._earlier[list(group)], masks)
        scores += torch.tensor([each.presence for each in instances])
        for row, who in enumerate(group):
            scores[row] += ORDER * (row - (len(group) - 1) / 2) * centres[:, 0]
            if side := self._search.characters[who].side:
                scores[row] += SIDE * _towards(side, centres)
        rows, columns = linear_sum_assignment(scores.numpy(), maximize=True)
        return {group[row]: instances[column] for row, column in zip(rows, columns, strict=True)}

    def _likenesses(self, group: Sequence[int], instances: Sequence[Instance]) -> Tensor:
        return torch.tensor([[self._likeness(who, each) for each in instances] for who in group])

    def _likeness(self, who: int, instance: Instance) -> float:
        """From 0 to 1: how well the character's description fits. Colours are read from the pixels."""
        fits = []
        for thing in self._search.things[who]:
            heat = self._heat(thing.noun) * instance.mask
            if thing.colours:
                place = replace(instance, mask=(heat >= EDGE * heat.max()) & instance.mask)
                fits.append(self._swatches.fit(thing, place))
            elif thing.noun != self._search.kinds[who]:
                fits.append(float(heat.max()))
        return sum(fits) / len(fits) if fits else 0.0

    def _dressed(self, bodies: Tensor) -> Tensor:
        """With the hair and clothes that the prompt names, which the map of "girl" may leave out."""
        away, dressed = distances(bodies), bodies.clone()
        for who, things in enumerate(self._search.things):
            queries = (self._search.queries.index(t.noun) for t in things[1:] if t.kind is Kind.PART)
            for part in (part for query in queries for part in self._seen.instances(0, query)):
                own = self._on_grid(part) & (away.argmin(dim=0) == who)
                if own.any() and away[who, own].min() <= reach(bodies)[who]:
                    dressed[who] |= own
        return dressed

    def _heat(self, query: str) -> Tensor:
        return self._seen.logits[0, self._search.queries.index(query)].sigmoid()

    def _on_grid(self, instance: Instance) -> Tensor:
        return resized(instance.mask, self._earlier.shape[-2:]) > 0


def _nearest(away: Tensor, group: Sequence[int]) -> int:
    """A patch of "man" on the woman's body is hers. One that stands apart goes to the nearest man."""
    return int(away.argmin()) if away.min() < TOUCHING else group[int(away[list(group)].argmin())]


def _overlaps(bodies: Tensor, masks: Tensor) -> Tensor:
    """[bodies, masks], as a share of the smaller of the two."""
    bodies, masks = bodies.flatten(1).float(), masks.flatten(1).float()
    return bodies @ masks.T / torch.minimum(bodies.sum(dim=1)[:, None], masks.sum(dim=1)).clamp(min=1)


def _towards(side: Side, centres: Tensor) -> Tensor:
    """1 for the instance furthest to that side, and 0 for the furthest from it."""
    axis, sign = DIRECTIONS[side]
    along = sign * (centres[:, axis] - 0.5)
    spread = along.max() - along.min()
    return (along - along.min()) / spread if spread else along + 0.5
