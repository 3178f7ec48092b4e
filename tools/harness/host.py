"""Makes ComfyUI importable in this process."""

import sys
from pathlib import Path

from ..environment import DEV, host_folder

BASE = DEV / "base"  # for models and outputs, so that none lands in a developer's own ComfyUI


def has_accelerator() -> bool:
    import torch

    return torch.accelerator.is_available()


def enter_host(base: Path = BASE) -> None:
    """Call before importing anything of ComfyUI: it picks its device and folders at import."""
    sys.path.insert(0, str(host_folder()))
    from comfy.cli_args import args

    args.cpu = not has_accelerator()
    args.base_directory = str(base)
