"""Saves a counted table under models/role_counts, without ever losing another."""

import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from ....pico_core.roles.storage import check_writable, numbered, write_atomically
from ....pico_core.roles.table import Table, load_table, serialise
from ..models.folders import model_folders
from .files import TABLES, stamp

FILE_NAME = re.compile(r"\w[\w .()-]{0,59}")
EARLIER = "earlier"  # the folder for the tables that recounts replaced. A fit may still need one.

# By the sources counted. ComfyUI caches the node's "Saved as", and must run it again once that is untrue.
_saved: defaultdict[frozenset[str], dict[Path, tuple[int, int]]] = defaultdict(dict)
_losses: Counter[frozenset[str]] = Counter()


class Saved(NamedTuple):
    file: Path
    wanted: Path  # the same, unless another table has that name
    earlier: Path | None  # a copy of the table that this one replaced

    def lines(self) -> list[str]:
        lines = [
            f"Saved as {TABLES}/{self.file.name}. Connect counts to PiCo Role Check, or refresh the page "
            "and choose the table there."
        ]
        if self.file != self.wanted:
            lines.append(f"{self.wanted.name} keeps its old counts. To reuse that name, delete the file.")
        if self.earlier:
            lines.append(f"The previous count is kept as {TABLES}/{EARLIER}/{self.earlier.name}.")
        return lines


def prepare_file(name: str) -> Path:
    """Called before the count, so that a long one is not wasted."""
    stem = name.strip().removesuffix(".json")
    if not FILE_NAME.fullmatch(stem):
        raise ValueError(f"{name!r} cannot name a table. Use up to 60 letters, digits, spaces, _ and -.")
    check_writable(folder := model_folders(TABLES)[0])
    return folder / f"{stem}.json"


def keep_table(table: Table, wanted: Path) -> Saved:
    """A recount takes its name back. A table of other captions keeps the name, and this gets a number."""
    for file in numbered(wanted):
        try:
            old = load_table(file)
        except FileNotFoundError:
            old = table
        except (OSError, ValueError):  # no table, but somebody's file
            continue
        if old == table or (old.sources and old.sources <= table.sources):
            break
    earlier = None if old == table else _set_aside(file)
    content = serialise(table)
    if not file.exists() or file.read_bytes() != content:
        write_atomically(file, content)
    _saved[table.sources][file] = stamp(file)
    return Saved(file, wanted, earlier)


def times_lost(sources: frozenset[str]) -> int:
    """Rises whenever a table that was saved from these sources has been deleted or changed."""
    for file, stamped in list(_saved[sources].items()):
        if not file.exists() or stamp(file) != stamped:
            del _saved[sources][file]
            _losses[sources] += 1
    return _losses[sources]


def _set_aside(file: Path) -> Path:
    copy = next(each for each in numbered(file.parent / EARLIER / file.name) if not each.exists())
    write_atomically(copy, file.read_bytes())
    return copy
