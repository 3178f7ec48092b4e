"""What a role node shows on itself, and the same as its report."""

from typing import Any, NamedTuple


class Panel(NamedTuple):
    lines: list[str]  # the result and the next action first
    folds: dict[str, list[str]]  # by their headings

    @property
    def report(self) -> str:
        folds = ([f"{heading}:", *lines] for heading, lines in self.folds.items() if lines)
        return "\n\n".join(map("\n".join, [self.lines, *folds]))

    def as_ui(self) -> dict[str, Any]:
        folds = [{"summary": heading, "lines": lines} for heading, lines in self.folds.items() if lines]
        return {
            "text": [self.report],
            "pico": [{"lines": [{"text": t} for t in self.lines], "details": folds}],
        }
