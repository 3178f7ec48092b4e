"""One self-contained web page of an evaluation's figures and pictures, for a user to send on."""

import base64
from collections.abc import Mapping, Sequence
from itertools import batched
from pathlib import Path

from jinja2 import Template

from .summary import Record, Summary, rows

SHOWN = 60  # trials; each takes about 10 kB a method
TEMPLATE = Path(__file__).with_name("page.html")


def write_page(
    file: Path, title: str, facts: Mapping[str, str], summary: Summary, records: Sequence[Record], plot: Path
) -> None:
    """The records are trial by trial, with the summary's methods in each."""
    trials = list(batched(records, len(summary)))
    page = Template(TEMPLATE.read_text("utf-8"), autoescape=True).render(
        title=title,
        facts=facts,
        table=rows(summary),
        plot=base64.b64encode(plot.read_bytes()).decode(),
        trials=trials[:SHOWN],
        total=len(trials),
    )
    file.write_text(page, "utf-8")
