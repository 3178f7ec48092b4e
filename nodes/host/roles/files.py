"""Count tables under models/role_counts, and fits under models/role_fits."""

from functools import lru_cache
from pathlib import Path

from ....pico_core.roles.table import SHIPPED, Table, load_table, shipped_table
from ..models.folders import model_folders

TABLES, FITS = "role_counts", "role_fits"
SHIPPED_NAME, NO_FIT = "Visual Genome (built in)", "none"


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
    return shipped_table() if file == SHIPPED else _load(file, stamp(file))


@lru_cache(maxsize=1)
def _load(file: Path, stamp: tuple[int, int]) -> Table:
    """A large table is not read again for each new prompt."""
    return load_table(file)


def _installed(kind: str) -> dict[str, Path]:
    files = {file.name: file for root in reversed(model_folders(kind)) for file in root.glob("[!.]*.json")}
    return dict(sorted(files.items()))
