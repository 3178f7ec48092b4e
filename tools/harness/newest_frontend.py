"""The newest ComfyUI frontend, beside the one that the pinned ComfyUI installs."""

from pathlib import Path

from ..environment import DEV, pip

VERSION = "1.62.6"


def newest_frontend() -> Path:
    """A folder for --front-end-root. It is installed on first use."""
    target = DEV / f"frontend-{VERSION}"
    if not target.exists():
        pip("install", "--no-deps", "--target", target, f"comfyui-frontend-package=={VERSION}")
    return target / "comfyui_frontend_package" / "static"
