"""The folders under models/clipseg, and the download of the default one."""

import logging
from pathlib import Path

from .downloads import download
from .folders import model_folders

KIND = "clipseg"
DEFAULT_REPOSITORY = "CIDAS/clipseg-rd64-refined"
DEFAULT_FOLDER = "clipseg-rd64-refined"
WEIGHTS = "model.safetensors"
FILES = (
    WEIGHTS,
    "preprocessor_config.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "vocab.json",
    "merges.txt",
    "config.json",  # last, because it marks the folder as installed
)


def installed() -> dict[str, Path]:
    configs = [config for root in reversed(model_folders(KIND)) for config in root.glob("*/config.json")]
    return {config.parent.name: config.parent for config in configs if not config.parent.name.startswith(".")}


def folder_names() -> list[str]:
    return [DEFAULT_FOLDER, *sorted(installed().keys() - {DEFAULT_FOLDER})]


def locate(name: str) -> Path:
    """Names are looked up, never joined to a path, so none can leave models/clipseg."""
    if folder := installed().get(name):
        return folder
    if name != DEFAULT_FOLDER:
        raise FileNotFoundError(
            f"There is no model folder named {name!r} in {model_folders(KIND)[0]}. "
            f"Choose one of: {', '.join(folder_names())}."
        )
    return _download_default(model_folders(KIND)[0] / name)


def _download_default(folder: Path) -> Path:
    logging.info("PiCo: downloading %s (about 600 MB) to %s", DEFAULT_REPOSITORY, folder)
    try:
        download(DEFAULT_REPOSITORY, FILES, folder)
    except Exception as error:  # The hub's client has changed its HTTP library, and its errors with it.
        raise ConnectionError(
            f"{DEFAULT_REPOSITORY} could not be downloaded. Run again when online, and it goes on from where "
            f"it stopped. Or get {', '.join(FILES)} from "
            f"https://huggingface.co/{DEFAULT_REPOSITORY}/tree/main and put them in {folder}\nCause: {error}"
        ) from error
    return folder
