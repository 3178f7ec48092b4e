"""The engines by name."""

from pathlib import Path

from . import builtin
from .dependency import pipeline
from .reading import Engine

ENGINE_NAMES = ("builtin", "stanza")


def load_engine(name: str, stanza_folder: Path) -> Engine:
    if name not in ENGINE_NAMES:
        raise ValueError(f"There is no engine {name!r}. Choose {' or '.join(ENGINE_NAMES)}.")
    return pipeline.load_engine(stanza_folder) if name == "stanza" else builtin.read_sentence
