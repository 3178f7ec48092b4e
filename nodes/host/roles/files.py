"""Count tables under models/role_counts, and fits under models/role_fits."""

import re
from functools import lru_cache
from itertools import count
from pathlib import Path

from ....pico_core.roles.storage import write_atomically
from ....pico_core.roles.table import SHIPPED, Table, load_table, serialise
from ..models.folders import model_folders

TABLES, FITS = "role_counts", "role_fits"
SHIPPED_NAME, NO_FIT = "Visual Genome (built in)", "none"
FILE_NAME = re.compile(r"\w[\w .()-]{0,59}")


def tables() -> dict[str, Path]:
    return {SHIPPED_NAME: SHIPPED} | _installed(TABLES)


def fits() -> dict[str, Path]:
    return _installed(FITS)


def locate(name: str, files: dict[str, Path]) -> Path:
    """Names are looked up, never joined to a path, so none can leave the models folder."""
    if name not in files:
        raise FileNotFoundError(
            f"There is no {name!r}. Tables go in models/{TABLES} and fits in models/{FITS}. "
            "Refresh the page after adding one."
        )
    return files[name]


def stamp(file: Path) -> tuple[int, int]:
    """Changes when the file does."""
    status = file.stat()
    return status.st_mtime_ns, status.st_size


def open_table(name: str) -> Table:
    file = locate(name, tables())
    return _load(file, stamp(file))


def check_name(name: str) -> str:
    stem = name.strip().removesuffix(".json")
    if not FILE_NAME.fullmatch(stem):
        raise ValueError(f"{name!r} cannot name a table. Use up to 60 letters, digits, spaces, _ and -.")
    return stem


def keep_table(table: Table, name: str) -> Path:
    """Never replaces another table: a name that is taken gets a number."""
    stem, content = check_name(name), serialise(table)
    files = (model_folders(TABLES)[0] / f"{stem}{f'_{n}' if n > 1 else ''}.json" for n in count(1))
    file = next(file for file in files if not file.exists() or file.read_bytes() == content)
    if not file.exists():
        write_atomically(file, content)
    return file


@lru_cache(maxsize=1)
def _load(file: Path, stamp: tuple[int, int]) -> Table:
    """A large table is not read again for each new prompt."""
    return load_table(file)


def _installed(kind: str) -> dict[str, Path]:
    files = {file.name: file for root in reversed(model_folders(kind)) for file in root.glob("[!.]*.json")}
    return dict(sorted(files.items()))
