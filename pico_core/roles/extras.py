"""The packages that only some jobs need, and that are not installed with the pack."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


class MissingExtra(ImportError):
    pass


@contextmanager
def needing(package: str, job: str) -> Iterator[None]:
    """Goes round the import. The command names this Python, since a portable ComfyUI has its own."""
    try:
        yield
    except ImportError as error:
        python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
        raise MissingExtra(
            f"{job} needs {package}. Install it with: {python} -m pip install {package}"
        ) from error
