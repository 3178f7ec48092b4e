"""Where Stanza's models are kept."""

from pathlib import Path

import folder_paths

FOLDER_NAME = "stanza"


def stanza_folder() -> Path:
    """`models/stanza`, unless extra_model_paths.yaml names another."""
    folder_paths.add_model_folder_path(FOLDER_NAME, str(Path(folder_paths.models_dir) / FOLDER_NAME))
    return Path(folder_paths.get_folder_paths(FOLDER_NAME)[0])
