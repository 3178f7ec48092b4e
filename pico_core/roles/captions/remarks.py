"""What a count left out or had to decide, so that nothing goes missing unsaid."""

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path


class Remark(Enum):
    NOT_A_CAPTION = "Text files left out because they belong to no image"
    OTHER_JSON = "JSON files left out (to read one, name the file itself)"
    NO_CAPTION = "Rows, records or files left out because they have no caption text"
    TITLE = "Lines above the header left out"
    HEADER = "Rows left out because they are a header"
    NO_HEADER = "Files read as having no header"
    MULTILINE_FILE = "Files of several lines counted as one caption each"
    MULTILINE_ROW = "Rows that run over several lines inside quotation marks, counted as one caption each"


@dataclass
class Remarks:
    times: Counter[Remark] = field(default_factory=Counter)
    first_places: dict[Remark, str] = field(default_factory=dict)

    def add(self, remark: Remark, file: Path, place: str = "") -> None:
        if remark not in self.times:
            self.first_places[remark] = f"{Path(file.parent.name, file.name)} {place}".strip()
        self.times[remark] += 1

    def lines(self) -> list[str]:
        return [
            f"{remark.value}: {times:,} ({'first: ' * (times > 1)}{self.first_places[remark]})."
            for remark, times in self.times.items()
        ]
