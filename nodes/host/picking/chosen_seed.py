"""Rendering a seed that the user chose, such as the one whose preview they clicked."""

from collections.abc import Callable
from dataclasses import replace
from weakref import WeakKeyDictionary

from ....pico_core.picking.candidates import Candidates
from ....pico_core.picking.ranking import Ranking, Scored
from .seed_search import Picked

# Choosing a seed changes the scorer's inputs, so ComfyUI's cache no longer serves its search. This keeps
# the last search, and what it was made with, for as long as that cache keeps the candidates.
_searches: WeakKeyDictionary[Candidates, tuple[object, Ranking]] = WeakKeyDictionary()


def parse_seed(text: str) -> int | None:
    if not (text := text.strip()):
        return None
    if not (text.isdecimal() and int(text) < 2**64):
        raise ValueError(f"chosen_seed is {text!r}, which is not a seed. Type a whole number, or empty it.")
    return int(text)


def search_or_recall(
    search: Callable[[Candidates], Picked],
    candidates: Candidates,
    batch: int,
    settings: object,
    chosen: int | None,
) -> Picked:
    """With a chosen seed there is no search. If the last one lacks that seed, it alone is previewed."""
    enough = candidates.for_batch(batch)
    if chosen is None:
        picked = search(enough)
        _searches.pop(candidates, None)  # An equal, older key would stay, and take the entry with it.
        _searches[candidates] = settings, picked.ranking
        return picked
    said = f"Seed {chosen} was chosen, so there was no search."
    used, ranking = _searches.get(candidates, (None, None))
    if ranking and used == settings and chosen in (entry.seed for entry in ranking.shown):
        return Picked(replace(ranking, evaluations=0), [said])
    ranking, (_, *notes) = search(Candidates((chosen,), 1))
    others = [Scored(seed) for seed in enough.seeds if seed != chosen]  # for the rest of a batch
    return Picked(replace(ranking, entries=[*ranking.entries, *others]), [said, *notes])


def led_by(ranking: Ranking, chosen: int | None) -> Ranking:
    if chosen is None:
        return ranking
    entries = sorted(ranking.entries, key=lambda entry: entry.seed != chosen)
    return replace(ranking, entries=entries, wanted=1, is_chosen=True)
