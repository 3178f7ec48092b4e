"""Reading files, writing them whole or not at all, and JSON files that say what they are."""

import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, TextIO


@contextmanager
def naming(file: Path) -> Iterator[None]:
    """Puts the file's name on whatever goes wrong while it is read."""
    try:
        yield
    except UnicodeDecodeError as error:
        raise ValueError(f"{file} is not UTF-8 text. Save it as UTF-8.") from error
    except (RecursionError, ValueError) as error:  # JSON may be nested too deeply to read.
        raise ValueError(f"{file}: {error}") from error


def open_text(file: Path) -> TextIO:
    return file.open(encoding="utf-8-sig", newline="")


def numbered(file: Path) -> Iterator[Path]:
    """a.json, a_2.json, a_3.json and so on."""
    yield file
    yield from (file.with_stem(f"{file.stem}_{number}") for number in count(2))


def check_writable(folder: Path) -> None:
    """By trying it, since permission bits do not show a read-only disk or a network share's rules."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (draft := _draft(folder)).touch()
        draft.unlink()
    except OSError as error:
        raise OSError(
            f"Nothing can be saved in {folder} ({error.strerror}). Make it writable, or save elsewhere."
        ) from error


def _draft(folder: Path) -> Path:
    return folder / f".{uuid.uuid4().hex}.part"


def write_atomically(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = _draft(file.parent)
    try:
        with draft.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


class Format(NamedTuple):
    name: str
    version: int  # the one written. Every earlier one is still read.
    called: str  # in messages

    def header(self) -> dict[str, Any]:
        return {"format": self.name, "version": self.version}

    def read(self, file: Path) -> dict[str, Any]:
        try:
            content = json.loads(file.read_bytes())
        except ValueError as error:
            raise ValueError(f"{file} is not a whole {self.called}: {error}.") from error
        if not isinstance(content, dict) or content.get("format") != self.name:
            raise ValueError(f'{file} is not a {self.called}: it lacks "format": "{self.name}".')
        if not isinstance(version := content.get("version"), int) or version < 1:
            raise ValueError(f"{file} is damaged: its version, {version!r}, is not a whole number above 0.")
        if version > self.version:
            raise ValueError(
                f"{file} is a {self.called} of version {version}, and this PiCo reads up to "
                f"version {self.version}. Update PiCo."
            )
        return content

    def check_replaceable(self, file: Path) -> None:
        """A slip in the output's name must not cost the user a file of another kind."""
        if file.exists():
            try:
                self.read(file)
            except ValueError as error:
                raise ValueError(f"{error} It was left alone: choose another name for the output.") from error
