"""What the nodes send to the frontend. `images` is ComfyUI's own key, and web/ shows `pico`."""

import math
import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any
from uuid import uuid4

import folder_paths
from comfy_api.latest import io, ui
from PIL import Image
from torch import Tensor

from ...pico_core.auto.policy import Outcome
from ...pico_core.checking.batch import PICTURES
from ...pico_core.concepts import Concept
from ...pico_core.drawing.palette import concept_colour
from ...pico_core.drawing.sheet import MAX_TILES, steps_sheet
from ...pico_core.drawing.verdict import before_and_after
from ...pico_core.parsing.choice import Choice
from ...pico_core.parsing.overrides import format_as_edits
from ...pico_core.picking.ranking import Ranking
from ...pico_core.report import Line, as_text
from .noise import PickedNoise
from .sampling.ksampler import Rendered

type Display = dict[str, Any]
IMAGES_SHOWN = 4


def parser_display(prompt: str, choice: Choice) -> Display:
    return _display(
        choice.report(),
        [concept.phrase for concept in choice.concepts],
        map(Line, choice.notes),
        prompt=_pieces(prompt, choice.concepts),
        editable=format_as_edits(choice.concepts),
    )


def scorer_display(
    report: str,
    ranking: Ranking,
    rendered: Sequence[int],
    notes: Sequence[str],
    names: Sequence[str],
    sheet: Tensor,
) -> Display:
    rows = [
        # JavaScript's numbers cannot hold every seed.
        {
            "seed": str(entry.seed),
            "score": _figure(entry.score),
            "peaks": list(map(_figure, entry.presence)),
            "outcome": entry.outcome,
            "passed": entry.passed,
            "preview": None if entry.faults is None else _saved(entry.thumbnail[None] / 255)[0],
        }
        for entry in ranking.shown[:MAX_TILES]
    ]
    if len(ranking.shown) > MAX_TILES:
        notes = [*notes, f"The best {MAX_TILES} are shown. The report output lists all."]
    return _display(report, names, map(Line, notes), sheet, ranking=rows, rendered=list(map(str, rendered)))


def rank_display(noise: PickedNoise) -> Display:
    which = "Chosen on the scorer" if noise.ranking.is_chosen else f"Rank {noise.rank}"
    text = f"{which}: seed {noise.seed}."
    return _display(text, [], [Line(text)], rendered=[str(noise.seed)])


def sampler_display(rendered: Rendered) -> Display:
    names, runs = rendered.logs[0].names, [run for log in rendered.logs for run in log.updates]
    sheet = steps_sheet(runs[:IMAGES_SHOWN], names) if runs else None
    return lines_display(rendered.lines, names, sheet)


def outcomes_display(
    results: Sequence[tuple[Outcome, float]], names: Sequence[str], warning: str | None = None
) -> tuple[list[Line], Display]:
    """From each image's outcome and cost. After the pictures come the untouched images, at full size."""
    lines, pictures, untouched = [], [], []
    for number, (outcome, cost) in enumerate(results, 1):
        heading = f"Image {number}. " * (len(results) > 1)
        headline, *story = outcome.lines(heading)
        lines += [Line(f"{headline.text} Cost: about {cost:.2f}× a plain render."), *story]
        if number <= PICTURES:
            pictures.append(before_and_after(outcome, heading))
        if outcome.kept:
            untouched += _saved(outcome.original.image[None])
    if warning:
        lines.insert(1, Line(warning))
    display = _display(as_text(lines), names, lines, untouched=untouched)
    return lines, display | {"images": [*map(_saved_quickly, pictures), *untouched]}


def lines_display(lines: Sequence[Line], names: Sequence[str], pictures: Tensor | None = None) -> Display:
    return _display(as_text(lines), names, lines, pictures)


def _display(
    report: str, names: Sequence[str], lines: Iterable[Line], pictures: Tensor | None = None, **more: object
) -> Display:
    chips = [{"name": name, "colour": concept_colour(index)} for index, name in enumerate(names)]
    panel = {"concepts": chips, "lines": [line._asdict() for line in lines], **more}
    return {"text": [report], "pico": [panel], "images": [] if pictures is None else _saved(pictures)}


def _saved(pictures: Tensor) -> list[dict[str, str]]:
    return ui.PreviewImage(pictures).as_dict()["images"]


def _saved_quickly(picture: Image.Image) -> dict[str, str]:
    """As a JPEG. A PNG would add a few percent to a turbo model's whole render."""
    file = Path(folder_paths.get_temp_directory(), f"PiCo_{uuid4().hex}.jpg")
    file.parent.mkdir(parents=True, exist_ok=True)
    picture.save(file, quality=92, subsampling=0)
    return ui.SavedResult(file.name, "", io.FolderType.temp)


def _pieces(prompt: str, concepts: Sequence[Concept]) -> list[dict[str, Any]]:
    """The prompt, cut where its concept changes. A word that two concepts share goes to the first."""
    owners: list[int | None] = [None] * len(prompt)
    for index, concept in reversed(list(enumerate(concepts))):
        for start, end in concept.spans:
            owners[start:end] = [index] * (end - start)
    for gap in re.finditer(r"(?<=\S)\s+(?=\S)", prompt):
        if owners[gap.start() - 1] == owners[gap.end()]:
            owners[gap.start() : gap.end()] = [owners[gap.end()]] * len(gap[0])
    return [
        {"text": "".join(letter for letter, _ in run), "concept": owner}
        for owner, run in groupby(zip(prompt, owners, strict=True), key=lambda pair: pair[1])
    ]


def _figure(value: float) -> str:
    return f"{value:.2f}" if math.isfinite(value) else "–"
