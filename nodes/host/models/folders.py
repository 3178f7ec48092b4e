"""The pack's own folders under ComfyUI's models folder."""

from pathlib import Path

import folder_paths


def model_folders(kind: str) -> list[Path]:
    """models/<kind>, and any such entry of extra_model_paths.yaml. New files go in the first."""
    folder_paths.add_model_folder_path(kind, str(Path(folder_paths.models_dir, kind)))
    return [Path(folder) for folder in folder_paths.get_folder_paths(kind)]
