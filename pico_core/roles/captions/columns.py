"""Which column or key holds the captions. An empty `column` asks for the usual names."""

from collections.abc import Iterable

from ..spreadsheets import plain

USUAL_COLUMNS = ("caption", "captions", "text", "prompt")  # LAION's is TEXT or caption


def matches(names: Iterable[str], column: str) -> list[str]:
    wanted = (plain(column),) if column else USUAL_COLUMNS
    return [name for name in names if plain(name) in wanted]


def choose(names: Iterable[str], column: str) -> str:
    match matches(names, column):
        case [name]:
            return name
        case []:
            raise ValueError(
                f"expected {describe(column)}, but found: {', '.join(names):.300}. "
                "Set column to the one with the captions."
            )
        case several:
            raise ValueError(f"the captions could be in {' or '.join(several)}. Set column to one of them.")


def describe(column: str) -> str:
    return f"a column named {repr(column) if column else ' or '.join(USUAL_COLUMNS)}"
