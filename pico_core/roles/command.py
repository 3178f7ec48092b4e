"""Counts who does what to whom in captions, and runs the training-priors experiment."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from tqdm import tqdm

from . import table as tables
from .captions.batches import ANY_KIND, KINDS, Sources, check_distinct
from .captions.cluster import on_cluster
from .captions.counting import Mapper, Progress, count_sources
from .captions.processes import MOST_WORKERS, available_cores, in_processes
from .extras import MissingExtra, needing
from .storage import check_writable, numbered, write_atomically


def main(arguments: list[str], program: str | None = None) -> int:
    options = _parser(program).parse_args(arguments)
    try:
        print(options.run(options))
    except (ImportError, OSError, ValueError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def count(options: argparse.Namespace) -> str:
    sources = Sources(options.sources, options.column.strip(), options.kind)
    _check_output(options.out)
    if options.out.exists() and not _may_replace(options, sources.tables):
        print(f"{options.out} exists. If the counts differ it will be kept: see --replace.", file=sys.stderr)
    with _progress(options.progress) as on_progress:
        table = count_sources(sources, _mapper(options), on_progress)
    table = replace(table, credits=table.credits.union(options.credit))
    return _save(table, options, sources.tables, sources.remarks.lines())


def merge(options: argparse.Namespace) -> str:
    check_distinct(options.tables)
    _check_output(options.out)
    return _save(tables.merge(map(tables.load_table, options.tables)), options, options.tables, [])


def prompts(options: argparse.Namespace) -> str:
    from .study.prompts import choose_defaults, rating_sheet

    if options.out.exists():
        raise ValueError(f"{options.out} exists and may hold ratings. Delete it, or choose another name.")
    if not (defaults := choose_defaults(tables.load_table(options.table), options.pairs, options.seed)):
        raise ValueError(f"{options.table} has no triad that is commoner than its reverse.")
    write_atomically(options.out, rating_sheet(defaults))
    return f"{len(defaults):,} default prompts, each with its flipped prompt. Saved as {options.out}."


def fit(options: argparse.Namespace) -> str:
    from .study.fit import fit_partitions, save_fit
    from .study.ratings import read_ratings
    from .study.regression import Observation, alignment_of, partition_of

    table = tables.load_table(options.table)
    ratings = read_ratings(options.ratings, table)
    observations = [Observation(table.counts(triad), alignment_of(score)) for triad, score in ratings.scores]
    fitted = fit_partitions(observations, table.fingerprint)
    save_fit(fitted, options.out)
    plot = options.out.with_name(f"{options.out.name}.png")
    try:
        with needing("matplotlib", "The plot"):
            from .study.plot import draw
    except MissingExtra as error:
        plot.unlink(missing_ok=True)  # It would show an earlier fit.
        saved = f"Saved as {options.out}, with no plot. {error}"
    else:
        write_atomically(plot, draw(fitted, observations))
        saved = f"Saved as {options.out} and {plot}."
    outside = sum(partition_of(each.counts) is None for each in observations)
    return (
        f"{fitted.report()}\n\nColumns read as ratings: {', '.join(ratings.columns)}. "
        f"Columns not read: {', '.join(ratings.unread) or 'none'}.\n"
        f"Rows with no rating: {ratings.unrated:,}. Ratings of unseen or tied triads, "
        f"which are in none of the four partitions: {outside:,}.\n{saved}"
    )


def _mapper(options: argparse.Namespace) -> Mapper:
    if options.scheduler is None:
        return partial(in_processes, workers=options.workers)
    return partial(on_cluster, address=options.scheduler)


def _check_output(file: Path) -> None:
    """Before hours of counting."""
    tables.FORMAT.check_replaceable(file)
    check_writable(file.parent)


def _may_replace(options: argparse.Namespace, added: list[Path]) -> bool:
    """A table that was added to the result loses nothing by being replaced."""
    return options.replace or options.out.resolve() in map(Path.resolve, added)


def _save(table: tables.Table, options: argparse.Namespace, added: list[Path], remarks: list[str]) -> str:
    content, file = tables.serialise(table), options.out
    if not _may_replace(options, added):
        file = next(each for each in numbered(file) if not each.exists() or each.read_bytes() == content)
    tables.FORMAT.check_replaceable(file)
    write_atomically(file, content)
    report = "\n".join([f"{table.summary()} Saved as {file}.", *remarks])
    if file != options.out:  # An error, or a script would go on to use the old table.
        raise ValueError(f"{report}\n{options.out} is a different table and was kept. --replace replaces it.")
    return report


@contextmanager
def _progress(style: str) -> Iterator[Progress]:
    layout = "{percentage:3.0f}% |{bar}| {desc} [{elapsed}<{remaining}]"
    with tqdm(total=1.0, bar_format=layout, disable=style != "bar", leave=False, mininterval=0.5) as bar:

        def show(captions: int, share: float) -> None:
            bar.set_description_str(f"{captions:,} captions", refresh=False)
            bar.update(min(share, 1) - bar.n)
            if style == "lines":
                print(f"progress {share:.4f}", flush=True)

        yield show


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _address(text: str) -> str:
    if not text.strip():
        raise argparse.ArgumentTypeError("give the scheduler's address, such as tcp://host:8786")
    return text.strip()


def _parser(program: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(program, description=__doc__)
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    counter = actions.add_parser("count", help="count the triads of captions into a table")
    merger = actions.add_parser("merge", help="add up tables that were counted apart")
    writer = actions.add_parser("prompts", help="write default and flipped prompts, as a sheet for ratings")
    fitter = actions.add_parser("fit", help="fit the study's regression to a sheet of ratings, and plot it")

    counter.add_argument(
        "sources", type=Path, nargs="+", help="folders; CSV, JSON, Parquet or .txt files; tables to add"
    )
    counter.add_argument(
        "--column",
        default="",
        help="a name, or a number if there is no header; default: caption, text or prompt",
    )
    counter.add_argument("--kind", choices=KINDS, default=ANY_KIND, help="which files of a folder to read")
    counter.add_argument("--credit", action="append", default=[], help="whose captions; kept in the table")
    where = counter.add_mutually_exclusive_group()
    where.add_argument("--scheduler", type=_address, metavar="ADDRESS", help="count on this Dask cluster")
    where.add_argument(
        "--workers",
        type=lambda text: min(_positive(text), MOST_WORKERS),
        default=available_cores(),
        help=f"default: one a core; {MOST_WORKERS} at most",
    )
    counter.add_argument("--progress", choices=("bar", "lines", "none"), default="bar", help="default: bar")
    merger.add_argument("tables", type=Path, nargs="+")
    writer.add_argument("--pairs", type=_positive, default=100, help="at most this many; default: 100")
    writer.add_argument("--seed", type=int, default=0)
    fitter.add_argument("ratings", type=Path, help="CSV with subject, verb, object and ratings from 1 to 5")
    for action in (counter, merger):
        action.add_argument("--replace", action="store_true", help="replace a different table at --out")
    for action in (writer, fitter):
        action.add_argument("--table", type=Path, default=tables.SHIPPED, help="default: the shipped table")
    for action, run, output in (
        (counter, count, "TABLE.json"),
        (merger, merge, "TABLE.json"),
        (writer, prompts, "SHEET.csv"),
        (fitter, fit, "FIT.json"),
    ):
        action.add_argument("--out", type=Path, required=True, metavar=output)
        action.set_defaults(run=run)
    return parser
