"""What an evaluation renders with."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ..environment import ROOT


class ModelFiles(NamedTuple):
    """A user's own model. Encoders and a VAE replace any that the checkpoint holds."""

    checkpoint: Path
    encoders: tuple[Path, ...] = ()
    encoder_type: str = "stable_diffusion"
    vae: Path | None = None

    @property
    def paths(self) -> list[Path]:
        return [path for path in (self.checkpoint, *self.encoders, self.vae) if path]


@dataclass(frozen=True)
class Setting:
    """Everything but the trials that decides a result."""

    miniature: str = "unet"
    files: ModelFiles | None = None  # instead of the miniature
    segmenter: str | None = None
    degrade: str | None = None
    rig: dict[str, Any] = field(default_factory=dict)  # changes to the rig's fields
    padding: str = ""  # added to every prompt
    halves: bool = False  # The control gets painted masks: the left half, then the right.

    @property
    def title(self) -> str:
        return (
            ", ".join(path.name for path in self.files.paths) if self.files else f"Miniature {self.miniature}"
        )

    def fingerprint(self) -> str:
        """Covers the code and the weights too, so that an outdated result is never resumed."""
        digest = hashlib.sha256(repr(self).encode())
        for path in self.files.paths if self.files else ():
            digest.update(str(path.stat().st_mtime_ns).encode())
        for folder in ("nodes", "pico_core", "tools"):
            for file in sorted((ROOT / folder).rglob("*")):
                if file.is_file() and file.suffix != ".pyc":
                    digest.update(file.read_bytes())
        return digest.hexdigest()[:12]
