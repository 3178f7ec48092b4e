"""Makes ComfyUI importable in this process."""

import sys

from .environment import host_folder


def has_accelerator() -> bool:
    import torch

    return torch.accelerator.is_available()


def enter_host() -> None:
    """Call before importing anything of ComfyUI: it picks its device at import."""
    sys.path.insert(0, str(host_folder()))
    from comfy.cli_args import args

    args.cpu = not has_accelerator()
