"""A user's own prompts: plain text with one per line, or GenEval's JSON Lines file."""

import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

from lemminflect import getLemma

from ...pico_core.concepts import Concept
from ...pico_core.parsing.parser import parse
from .detector import COLOURS
from .geneval import OPPOSITE, Requirement
from .trials import Prompt

# The detector's word for each of these. GenEval renames three of COCO's classes.
SAME_WORD = {
    "grey": "gray",
    "computer mouse": "mouse",
    "computer keyboard": "keyboard",
    "tv remote": "remote",
}
SAME_WORD |= dict.fromkeys(("man", "woman", "boy", "girl", "people"), "person")
PLURAL_LABELS = ("skis", "scissors")


def read_prompts(file: Path) -> list[Prompt]:
    try:
        lines = file.read_text("utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise ValueError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
    numbered = {number: line.strip() for number, line in enumerate(lines, 1) if line.strip()}
    if not numbered:
        raise ValueError(f"{file} holds no prompts. Write one per line.")
    if file.suffix.lower() not in (".jsonl", ".json") and '"include"' not in next(iter(numbered.values())):
        return [_from_text(line) for line in numbered.values()]
    prompts = []
    for number, line in numbered.items():
        try:
            prompts.append(_from_geneval(json.loads(line)))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise ValueError(
                f"{file}, line {number}, is not a GenEval record ({error!r}). Each line should be like "
                '{"prompt": "a photo of a cat", "include": [{"class": "cat", "count": 1}]}.'
            ) from None
    return prompts


def can_be_judged(prompt: Prompt, labels: Collection[str]) -> bool:
    """Whether it names only classes of the detector, with one basic colour each at most."""
    wanted = prompt.requirements
    return bool(wanted) and all(each.label in labels and each.colour in (None, *COLOURS) for each in wanted)


def _known_as(word: str) -> str:
    return SAME_WORD.get(word.lower(), word.lower())


def _from_geneval(record: dict[str, Any]) -> Prompt:
    limits = {entry["class"]: entry["count"] for entry in record.get("exclude", [])}
    requirements = []
    for index, entry in enumerate(record["include"]):
        label, count, position = entry["class"], int(entry["count"]), entry.get("position")
        if position and (position[0] not in OPPOSITE or position[1] not in range(index)):
            raise ValueError(f"the position {position} needs one of {list(OPPOSITE)} and an earlier object")
        exact = label in limits
        if count < 1 or limits.pop(label, count + 1) != count + 1:
            raise ValueError(f"the count of {label} must be 1 or more, and any exclusion one more than that")
        colour = _known_as(entry["color"]) if entry.get("color") else None
        requirements.append(Requirement(_known_as(label), count, exact, colour, position and tuple(position)))
    if limits:
        raise ValueError(f"{', '.join(limits)} is excluded but not included")
    return Prompt(record["prompt"].strip(), tuple(requirements))


def _from_text(text: str) -> Prompt:
    """A prompt with a position that the rules cannot judge, such as "on the left", requires nothing."""
    parsed = parse(text)
    concepts = parsed.concepts
    places = {
        each.concept: (each.side.value, concepts.index(each.other)) for each in parsed.positions if each.other
    }
    if len(places) < len(parsed.positions):
        return Prompt(text, ())
    return Prompt(text, tuple(_requirement(concept, places.get(concept)) for concept in concepts))


def _requirement(concept: Concept, position: tuple[str, int] | None) -> Requirement:
    *words, noun = concept.phrase.lower().split()
    colour = _known_as(words.pop(0)) if words and _known_as(words[0]) in COLOURS else None
    singular = noun if noun in PLURAL_LABELS else getLemma(noun, "NOUN")[0]
    count = concept.count or (1 if singular == noun else 2)
    return Requirement(_known_as(" ".join([*words, singular])), count, bool(concept.count), colour, position)
