"""The prompts and seeds of an evaluation."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, cycle, islice, permutations, product, zip_longest
from typing import NamedTuple

from ..miniature.captions import ENDINGS, NUMBERS, OPENINGS, TEST, Caption
from ..miniature.scenes import COLOURS, SHAPES
from .geneval import OPPOSITE, TASKS, Requirement, task_of

type Requirements = tuple[Requirement, ...]


class Prompt(NamedTuple):
    text: str
    requirements: Requirements

    @property
    def task(self) -> str:
        return task_of(self.requirements)


class Trial(NamedTuple):
    prompt: Prompt
    seed: int


def _subjects() -> dict[str, list[Requirements]]:
    """All that each task can ask for."""
    pairs = list(permutations(SHAPES, 2))
    return {
        "single": [(Requirement(shape),) for shape in SHAPES],
        "two": [(Requirement(a), Requirement(b)) for a, b in pairs],
        "count": [(Requirement(shape, count, exact=True),) for shape, count in product(SHAPES, NUMBERS)],
        "colour": [(Requirement(shape, colour=colour),) for shape, colour in product(SHAPES, COLOURS)],
        "position": [
            (Requirement(a, position=(relation, 1)), Requirement(b))
            for (a, b), relation in product(pairs, OPPOSITE)
        ],
        "binding": [
            (Requirement(a, colour=one), Requirement(b, colour=other))
            for (a, b), (one, other) in product(pairs, permutations(COLOURS, 2))
        ],
    }


def miniature_prompts(seed: int, split: str = TEST) -> list[Prompt]:
    """Every held-out prompt of a split. Within a task, each subject has its turn before any has a second."""
    rng = random.Random(seed)
    prompts: list[Prompt] = []
    for subjects in _subjects().values():
        wordings = []
        for subject in rng.sample(subjects, len(subjects)):
            captions = (Caption(subject, *filler) for filler in product(OPENINGS, ENDINGS))
            held_out = [Prompt(str(caption), subject) for caption in captions if caption.split == split]
            wordings.append(rng.sample(held_out, len(held_out)))
        prompts += _in_turn(wordings)
    return prompts


def in_halves(prompt: Prompt) -> Prompt:
    first, second = prompt.requirements
    return Prompt(prompt.text, (replace(first, position=("left of", 1)), second))


def _in_turn(groups: Sequence[Sequence[Prompt]]) -> Iterator[Prompt]:
    return (prompt for turn in zip_longest(*groups) for prompt in turn if prompt)


def draw_trials(seed: int, prompts: Sequence[Prompt], count: int | None = None) -> list[Trial]:
    """The tasks in turn, so that a stopped run has some of each. With no count, each prompt once.

    A prompt's seed does not depend on the other tasks, so a longer run resumes from a shorter one.
    """
    tasks = [own for task in TASKS if (own := [prompt for prompt in prompts if prompt.task == task])]
    chosen = (
        islice(chain.from_iterable(zip(*map(cycle, tasks), strict=True)), count) if count else _in_turn(tasks)
    )
    uses: Counter[str] = Counter()
    trials = []
    for prompt in chosen:
        uses[prompt.text] += 1
        trials.append(
            Trial(prompt, random.Random(f"{seed}/{prompt.text}/{uses[prompt.text]}").getrandbits(32))
        )
    return trials
