"""Captions as the web writes them: true, but partial, and padded with filler."""

import random
import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ..evaluation.geneval import Requirement, relations
from .scenes import SHAPES, Placed, Scene

NUMBERS = {2: "two", 3: "three", 4: "four"}
PLURALS = {shape: shape + ("es" if shape.endswith("s") else "s") for shape in SHAPES}
MEDIA = ("a photo", "a picture", "an image", "a drawing", "an illustration", "a painting", "a render")
OPENINGS = ("", *(f"{medium} of " for medium in MEDIA))
STYLES = (
    *("high quality", "best quality", "masterpiece", "digital art", "minimalist", "highly detailed"),
    *("sharp focus", "concept art", "4k", "cinematic", "soft lighting"),
)
ENDINGS = ("", *(f", {style}" for style in STYLES))
OTHER_WORDING = {
    "left of": "to the left of",
    "right of": "to the right of",
    "above": "on top of",
    "below": "under",
}

# How often a caption says each thing that it could.
FURTHER_SHAPE = 0.8
PLURAL = 0.85
COLOUR = 0.5
COUNT = 0.25
POSITION = 0.1

TRAINING, TUNING, TEST = "training", "tuning", "test"


class Caption(NamedTuple):
    mentions: tuple[Requirement, ...]
    opening: str = ""
    ending: str = ""
    reworded: bool = False  # "on top of" for "above"

    def __str__(self) -> str:
        *first, last = map(_phrase, self.mentions)
        joint = "and"
        if position := self.mentions[0].position:
            joint = OTHER_WORDING[position[0]] if self.reworded else position[0]
        return self.opening + (f"{', '.join(first)} {joint} {last}" if first else last) + self.ending

    @property
    def split(self) -> str:
        """A position or a pair of colours is held out under any filler, and other captions word for word.

        There are too few shapes and counts to keep any of them out of training altogether.
        """
        compound = self.mentions[0].position or sum(bool(each.colour) for each in self.mentions) > 1
        text = str(Caption(self.mentions) if compound else self)
        return (TEST, TUNING, TRAINING, TRAINING, TRAINING)[zlib.crc32(text.encode()) % 5]


def _phrase(mention: Requirement) -> str:
    noun = mention.label if mention.count == 1 else PLURALS[mention.label]
    words = f"{mention.colour} {noun}" if mention.colour else noun
    if mention.count == 1:
        return f"{'an' if words[0] in 'aeiou' else 'a'} {words}"
    return f"{NUMBERS[mention.count]} {words}" if mention.exact else words


def describe(rng: random.Random, scene: Scene) -> Caption:
    """A caption for training. It is never one of those that are held out."""
    shapes = list(dict.fromkeys(placed.thing.shape for placed in scene.things))
    rng.shuffle(shapes)
    named = shapes[:1] + [shape for shape in shapes[1:] if rng.random() < FURTHER_SHAPE]
    groups = [[placed for placed in scene.things if placed.thing.shape == shape] for shape in named]
    mentions = [_mention(rng, group) for group in groups]
    is_pair = [len(group) for group in groups] == [1, 1]
    if is_pair and rng.random() < POSITION and (true := relations(groups[0][0].box, groups[1][0].box)):
        mentions[0] = replace(mentions[0], position=(rng.choice(sorted(true)), 1))
    opening, ending = (rng.choice(filler) if rng.random() < 0.7 else "" for filler in (OPENINGS, ENDINGS))
    caption = Caption(tuple(mentions), opening, ending, reworded=rng.random() < 0.3)
    return caption if caption.split == TRAINING else describe(rng, scene)


def _mention(rng: random.Random, copies: Sequence[Placed]) -> Requirement:
    if rng.random() > PLURAL:
        copies = copies[:1]
    colour, *others = {placed.thing.colour for placed in copies}
    counted = len(copies) in NUMBERS and rng.random() < COUNT
    coloured = not others and rng.random() < COLOUR
    count = len(copies) if counted else min(len(copies), 2)
    return Requirement(copies[0].thing.shape, count, counted, colour if coloured else None)
