"""What an evaluation renders, and with what."""

import hashlib
import random
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ..environment import ROOT
from ..miniature.scenes import Thing, caption, random_things


class Trial(NamedTuple):
    prompt: str
    seed: int
    things: tuple[Thing, ...] = ()  # what the miniature's judge looks for


@dataclass(frozen=True)
class Setting:
    """Everything but the trials that decides a result."""

    miniature: str = "first"
    checkpoint: Path | None = None
    segmenter: str | None = None
    degrade: str | None = None
    rig: dict[str, Any] = field(default_factory=dict)  # changes to the rig's fields

    def fingerprint(self) -> str:
        """Covers the code and the weights too, so that an outdated result is never resumed."""
        digest = hashlib.sha256(repr(self).encode())
        if self.checkpoint:
            digest.update(str(self.checkpoint.stat().st_mtime_ns).encode())
        for folder in ("nodes", "pico_core", "tools"):
            for file in sorted((ROOT / folder).rglob("*")):
                if file.suffix in (".py", ".safetensors"):
                    digest.update(file.read_bytes())
        return digest.hexdigest()[:12]


def miniature_trials(seed: int, objects: int, count: int) -> list[Trial]:
    rng = random.Random(f"{seed}/{objects}")
    drawn = [(tuple(random_things(rng, objects)), rng.getrandbits(32)) for _ in range(count)]
    return [Trial(caption(things), noise_seed, things) for things, noise_seed in drawn]


def prompt_trials(seed: int, prompts: list[str], count: int) -> list[Trial]:
    """The prompts in turn, again with other seeds if there are too few."""
    rng = random.Random(seed)
    return [Trial(prompts[index % len(prompts)], rng.getrandbits(32)) for index in range(count)]
