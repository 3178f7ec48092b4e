"""The segmenter of a node that has none connected."""

from functools import lru_cache

from . import clipseg_files
from .clipseg import ClipSegSegmenter

_loaded = lru_cache(maxsize=1)(ClipSegSegmenter)


def default_segmenter() -> ClipSegSegmenter:
    """The default CLIPSeg, which downloads on first use, unless the user keeps just one of their own."""
    installed = list(clipseg_files.installed())
    return _loaded(
        clipseg_files.locate(installed[0] if len(installed) == 1 else clipseg_files.DEFAULT_FOLDER)
    )
