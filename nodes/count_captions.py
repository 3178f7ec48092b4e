"""Turns the captions of a training set into a table of triad counts."""

from comfy_api.latest import io

from ..pico_core.roles.captions.batches import ANY_KIND, KINDS
from . import sockets
from .host.roles import counting as role_counting
from .host.roles import saving
from .host.roles.panel import Panel

COMMONEST = 10


class CountCaptions(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="PiCoCountCaptions",
            display_name="PiCo Count Captions",
            category=sockets.CATEGORY,
            description="Counts who does what to whom in training captions, for PiCo Role Check.",
            is_output_node=True,
            inputs=[
                io.String.Input(
                    "sources",
                    multiline=True,
                    dynamic_prompts=False,
                    placeholder="folders or files in ComfyUI's input folder, one per line",
                    tooltip="Paths inside ComfyUI's input folder, one per line: a LoRA's folder of .txt "
                    "captions, or CSV, JSON or Parquet files. A count table is added to the result.",
                ),
                io.String.Input(
                    "name",
                    default="my_captions",
                    tooltip="The table is saved under this name in models/role_counts. A recount updates "
                    "it. If a table of other captions has the name, a number is added.",
                ),
                io.String.Input(
                    "column",
                    default="",
                    optional=True,
                    advanced=True,
                    tooltip="The column or key of the captions, or its number in a file with no header. "
                    "Leave it empty for caption, captions, text or prompt.",
                ),
                io.Combo.Input(
                    "kind",
                    options=list(KINDS),
                    default=ANY_KIND,
                    optional=True,
                    advanced=True,
                    tooltip="Which files to read in a folder that has several kinds.",
                ),
            ],
            outputs=[
                sockets.TriadCounts.Output("counts", tooltip="For PiCo Role Check."),
                io.String.Output(
                    "report", tooltip="What was counted, what was left out, and the commonest actions."
                ),
            ],
        )

    @classmethod
    def fingerprint_inputs(cls, sources: str, name: str, column: str = "", kind: str = ANY_KIND) -> object:
        try:
            found = role_counting.open_sources(sources or "", "", kind or ANY_KIND)
            return role_counting.fingerprint(found), saving.times_lost(role_counting.names_of(found))
        except (OSError, ValueError):
            return float("nan")  # Never cached, so execute runs and names the cause.

    @classmethod
    def execute(cls, sources: str, name: str, column: str = "", kind: str = ANY_KIND) -> io.NodeOutput:
        found = role_counting.open_sources(sources, column.strip(), kind)
        file = saving.prepare_file(name)
        table = role_counting.count(found)
        saved = saving.keep_table(table, file)
        commonest = [f"{count:,} × {triad}" for triad, count in table.triads.most_common(COMMONEST)]
        panel = Panel(
            [f"Counted {table.summary()}", *saved.lines(), *found.remarks.lines()], {"Counts": commonest}
        )
        return io.NodeOutput(table, panel.report, ui=panel.as_ui())
