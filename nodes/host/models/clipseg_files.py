"""The folders under models/clipseg, and the download of the default one."""

import logging
import shutil
from pathlib import Path

import comfy.utils
from tqdm import tqdm

from .folders import model_folders

KIND = "clipseg"
DEFAULT_REPOSITORY = "CIDAS/clipseg-rd64-refined"
DEFAULT_FOLDER = "clipseg-rd64-refined"
WEIGHTS = "model.safetensors"
FILES = (
    WEIGHTS,
    "config.json",
    "preprocessor_config.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "vocab.json",
    "merges.txt",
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
    return download(model_folders(KIND)[0] / name)


def download(folder: Path) -> Path:
    """The files gather in a hidden folder, so that an interrupted download is never taken for a model."""
    from huggingface_hub import snapshot_download

    logging.info("PiCo: downloading %s (about 600 MB) to %s", DEFAULT_REPOSITORY, folder)
    partial = folder.with_name(f".{folder.name}.partial")
    try:
        snapshot_download(
            DEFAULT_REPOSITORY, local_dir=partial, allow_patterns=list(FILES), tqdm_class=_Progress
        )
        # Offline, the hub's client hands back whatever an earlier attempt left.
        if missing := [name for name in FILES if not (partial / name).exists()]:
            raise FileNotFoundError(f"{', '.join(missing)} did not arrive")
    except Exception as error:
        raise ConnectionError(
            f"{DEFAULT_REPOSITORY} could not be downloaded. Run again when online, or get {', '.join(FILES)} "
            f"from https://huggingface.co/{DEFAULT_REPOSITORY}/tree/main and put them in {folder}\n"
            f"Cause: {error}"
        ) from error
    folder.mkdir(exist_ok=True)
    for name in sorted(FILES, key=lambda name: name == "config.json"):  # It marks the folder as installed.
        (partial / name).replace(folder / name)
    shutil.rmtree(partial)
    return folder


class _Progress(tqdm):
    """Shows the hub's count of bytes on the node, which also lets Cancel through."""

    def __init__(self, *args: object, **kwargs: object) -> None:
        self._on_node = comfy.utils.ProgressBar(1)
        kwargs.pop("name", None)
        super().__init__(*args, **kwargs)

    def update(self, n: float | None = 1) -> None:
        super().update(n)
        if not self.disable and self.unit == "B" and self.total:
            self._on_node.update_absolute(self.n, self.total)
