"""The candidate set: N·r_s seeds that follow from one."""

import hashlib
from dataclasses import dataclass
from itertools import count

DEFAULT_RATIO = 11  # The paper's gains start at 10 candidates.
PAPER_RATIO = 10
MAX_CANDIDATES = 1000
SEED_BYTES = 4  # torch's CPU generator reads no more of a seed


@dataclass(frozen=True)
class Candidates:
    seeds: tuple[int, ...]
    wanted: int  # N, the number of images to render

    def for_batch(self, images: int) -> "Candidates":
        """A latent with more images than were wanted gets as many candidates for each."""
        if images <= self.wanted:
            return self
        ratio = min(len(self.seeds) // self.wanted, max(MAX_CANDIDATES // images, 1))
        return draw_candidates(self.seeds[0], images, ratio)


def draw_candidates(seed: int, wanted: int, ratio: int) -> Candidates:
    """The seed itself, then hashes of it.

    Counting up would make neighbouring seeds search the same noises, and ancestral samplers
    would add one candidate's starting noise to the one before it.
    """
    total = wanted * ratio
    if not 1 <= total <= MAX_CANDIDATES:
        raise ValueError(
            f"{wanted} images × ratio {ratio} is {total} candidates, and the limit is 1 to {MAX_CANDIDATES}. "
            "Change images or ratio."
        )
    by_noise = {seed % 256**SEED_BYTES: seed}
    attempts = count()
    while len(by_noise) < total:
        digest = hashlib.blake2b(f"{seed}/{next(attempts)}".encode(), digest_size=SEED_BYTES).digest()
        drawn = int.from_bytes(digest, "big")
        by_noise.setdefault(drawn, drawn)
    return Candidates(tuple(by_noise.values()), wanted)
