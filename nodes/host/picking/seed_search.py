"""One search, from the scorer's inputs to its ranking."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import comfy.utils

from ....pico_core.picking.candidates import Candidates
from ....pico_core.picking.methods import MOST_RENDERS, PickingMethod
from ....pico_core.picking.ranking import Ranking, Scored
from ....pico_core.picking.search import ranked, scored_previews, until_passed
from ..sampling.job import Job
from ..sampling.renderer import Renderer
from ..sampling.signature import Signature
from ..text.conditioning import find_prompt
from .previews import SeedPreviewer


class Picked(NamedTuple):
    ranking: Ranking
    notes: list[str]


def pick(
    renderer: Renderer,
    seeded: Callable[[int], Job],
    candidates: Candidates,
    method: PickingMethod,
    stop_early: bool,
) -> Picked:
    seeds, wanted, job = candidates.seeds, candidates.wanted, renderer.job
    if not renderer.prompt.concepts:
        return Picked(
            Ranking(list(map(Scored, seeds)), wanted),
            [f"No search: the prompt has no concepts. Seed {seeds[0]} is used as given."],
        )
    previewer, stops = SeedPreviewer(renderer, method, seeded), stop_early and method.stops_early
    affordable = max(MOST_RENDERS * job.steps // len(previewer.plan.steps), 1) * wanted
    most = min(len(seeds), affordable) if stops else len(seeds)
    progress = comfy.utils.ProgressBar(most)

    def previews() -> Iterator[Scored]:
        for entry in scored_previews(seeds, previewer, previewer.scorer):
            progress.update(1)
            yield entry

    scored = ranked(previews(), until_passed(wanted if stops else most, most))
    progress.update_absolute(most)
    foretold = None if previewer.plan.of else Signature(seeded(seeds[0]))
    entries = [*scored, *map(Scored, seeds[len(scored) :])]
    ranking = Ranking(entries, wanted, tuple(job.latent.shape[1:]), foretold, renderer.evaluations)
    passed = sum(entry.passed for entry in scored)
    notes = [
        f"Previewed {len(scored)} of {len(seeds)} seeds ({method.name}), and {passed} passed. "
        f"That took {renderer.evaluations} model evaluations, decoding with {renderer.preview_decoder.name}."
    ]
    if unseeable := sorted(renderer.unseeable):
        notes.append(f"Not scored, as the segmenter does not find them even alone: {', '.join(unseeable)}.")
    if not any(find_prompt(context, renderer.prompt) for context, _ in job.positive):
        notes.append(
            "The previewed prompt is not the parsed one: the seeds were scored for the parser's concepts."
        )
    return Picked(ranking, notes)
