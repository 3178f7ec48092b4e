"""What a judge says of one image."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Verdict:
    named: int
    right: int  # named things that are there, in their own colour
    malformed: int  # blots that are no shape
    duplicates: int  # further copies of a named thing

    @property
    def all_right(self) -> bool:
        return self.right == self.named
