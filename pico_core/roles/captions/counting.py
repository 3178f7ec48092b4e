"""Counts any number of captions with a few batches in memory: each gives a table, and the tables merge."""

from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing

from ..table import Table, load_table, merge
from ..triads import Triad, caption_triads
from .batches import Batch, Sources

type Progress = Callable[[int, float], None]  # captions counted, and the share of the input
Counted = Generator[tuple[Table, float], None, None]  # each batch's table and progress
type Mapper = Callable[[Iterator[Batch]], Counted]  # decides where batches are counted
type Submit = Callable[[list[str]], Callable[[], Table]]  # starts a count, and gives what waits for it


def count_captions(captions: Iterable[str]) -> Table:
    triads: Counter[Triad] = Counter()
    counted = skipped = 0
    for caption in captions:
        try:
            triads.update(caption_triads(caption))
            counted += 1
        except ValueError:  # past a limit of the parser
            skipped += 1
    return Table(triads, counted, skipped)


def in_this_process(batches: Iterator[Batch]) -> Counted:
    return ((count_captions(batch.captions), batch.progress) for batch in batches)


def submit_ahead(batches: Iterator[Batch], submit: Submit, ahead: int) -> Counted:
    """An executor's own map would read all the batches first."""
    pending: deque[tuple[Callable[[], Table], float]] = deque()
    for batch in batches:
        pending.append((submit(batch.captions), batch.progress))
        if len(pending) > ahead:
            result, progress = pending.popleft()
            yield result(), progress
    yield from ((result(), progress) for result, progress in pending)


def count_batches(batches: Iterator[Batch], mapper: Mapper, on_progress: Progress) -> Table:
    def reported(counted: Counted) -> Iterator[Table]:
        captions = 0
        for table, progress in counted:
            captions += table.captions
            on_progress(captions, progress)
            yield table

    with closing(mapper(batches)) as counted:
        return merge(reported(counted))


def count_sources(sources: Sources, mapper: Mapper, on_progress: Progress) -> Table:
    earlier = merge(map(load_table, sources.tables))  # first, so that a damaged one is found at once
    table = count_batches(sources.batches(), mapper, on_progress)
    if not table.captions and len(sources.tables) < len(sources.paths):
        problem = (
            f"There is nothing to count in {', '.join(map(str, sources.paths)):.300}: every caption is "
            "empty, is not text, or is past the parser's limits. Check that column names the captions."
        )
        raise ValueError("\n".join([problem, *sources.remarks.lines()]))
    return merge([earlier, table]) if sources.tables else table
