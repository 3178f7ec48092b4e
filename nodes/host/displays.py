"""What the nodes send to the frontend. `images` is ComfyUI's own key, and web/ shows `pico`."""

import math
import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from comfy_api.latest import io, ui
from torch import Tensor

from ...pico_core.concepts import Concept
from ...pico_core.drawing.palette import concept_colour
from ...pico_core.drawing.sheet import MAX_TILES, steps_sheet
from ...pico_core.parsing.overrides import format_as_edits
from ...pico_core.segmenting.concept_masks import Found
from .picking.seed_search import Picked
from .sampling import Rendered

Display = dict[str, Any]
IMAGES_SHOWN = 4


def with_lasting_display(schema: io.Schema) -> io.Schema:
    """A cached node then shows its result again in a reloaded page. Older hosts refuse it as an argument."""
    schema.has_intermediate_output = True
    return schema


def parser_display(prompt: str, concepts: Sequence[Concept], report: str) -> Display:
    return _display(
        report,
        concepts=_chips(concept.phrase for concept in concepts),
        prompt=_pieces(prompt, concepts),
        editable=format_as_edits(concepts),
        lines=[{"text": line[2:]} for line in report.splitlines()[len(concepts) :]],
    )


def scorer_display(picked: Picked, concepts: Sequence[Concept]) -> Display:
    rows = [
        # JavaScript's numbers cannot hold every seed.
        {"seed": str(entry.seed), "score": _figure(entry.score), "peaks": list(map(_figure, entry.peaks))}
        for entry in picked.scored[:MAX_TILES]
    ]
    heading = picked.report.split("\n\n")[0].splitlines()
    if len(picked.scored) > MAX_TILES:
        heading.append(f"The best {MAX_TILES} are shown. The report output lists all.")
    return _display(
        picked.report,
        picked.sheet,
        concepts=_chips(concept.phrase for concept in concepts),
        ranking=rows,
        lines=[{"text": line} for line in heading],
    )


def sampler_display(rendered: Rendered) -> Display:
    names = rendered.journals[0].names
    runs = [
        [(look.step, look.images[row], look.masks[row]) for look in journal.looks]
        for journal in rendered.journals
        if journal.looks
        for row in range(len(journal.looks[0].images))
    ]
    sheet = steps_sheet(runs[:IMAGES_SHOWN], names) if runs else None
    return _display(rendered.report, sheet, concepts=_chips(names), lines=_findings(rendered.report, names))


def masks_display(found: Found, concepts: Sequence[Concept]) -> Display:
    names = [concept.phrase for concept in concepts]
    return _display(
        found.report, found.overlays, concepts=_chips(names), lines=_findings(found.report, names)
    )


def _display(report: str, pictures: Tensor | None = None, **panel: object) -> Display:
    """An empty list of images clears those of the run before."""
    images = {"images": []} if pictures is None else ui.PreviewImage(pictures).as_dict()
    return {"text": [report], "pico": [panel], **images}


def _chips(names: Iterable[str]) -> list[dict[str, str]]:
    return [{"name": name, "colour": concept_colour(index)} for index, name in enumerate(names)]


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


def _findings(report: str, names: Sequence[str]) -> list[dict[str, Any]]:
    """Each line of a report, with the concept that it is about, if any."""
    lines = []
    for line in filter(None, report.splitlines()):
        subject = re.sub(r"^((Mask|Image|image) \d+, )+", "", line).rpartition(": ")[0]
        lines.append({"text": line, "concept": names.index(subject) if subject in names else None})
    return lines


def _figure(value: float) -> str:
    return f"{value:.2f}" if math.isfinite(value) else "–"
