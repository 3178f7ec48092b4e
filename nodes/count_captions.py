"""Turns the captions of a training set into a table of triad counts."""

from comfy_api.latest import io, ui

from ..pico_core.roles.captions.sources import ANY_KIND, KINDS
from . import sockets
from .host.roles import counting as role_counting
from .host.roles import files as role_files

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
                    placeholder="folders or files in ComfyUI's input folder, one a line",
                    tooltip="Paths inside ComfyUI's input folder, one a line: a LoRA's folder of .txt "
                    "captions, CSV, JSON Lines or Parquet. A .json count table is added to the result.",
                ),
                io.String.Input(
                    "name",
                    default="my_captions",
                    tooltip="The table is saved under this name in models/role_counts. If another table has "
                    "the name, a number is added.",
                ),
                io.String.Input(
                    "column",
                    default="",
                    optional=True,
                    advanced=True,
                    tooltip="The column or key of the captions. Empty: caption, captions, text or prompt.",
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
                io.String.Output("report", tooltip="What was counted, and the commonest triads."),
            ],
        )

    @classmethod
    def fingerprint_inputs(cls, sources: str, name: str, column: str = "", kind: str = ANY_KIND) -> object:
        try:
            return role_counting.fingerprint(role_counting.input_paths(sources or ""), kind or ANY_KIND)
        except (OSError, ValueError):
            return float("nan")  # Never cached, so execute runs and names the cause.

    @classmethod
    def execute(cls, sources: str, name: str, column: str = "", kind: str = ANY_KIND) -> io.NodeOutput:
        role_files.check_name(name)
        table = role_counting.count_inputs(role_counting.input_paths(sources), column.strip(), kind)
        file = role_files.keep_table(table, name)
        commonest = (f"{count:,} × {triad}" for triad, count in table.triads.most_common(COMMONEST))
        report = "\n".join([f"{table.summary()} Saved as {role_files.TABLES}/{file.name}.", *commonest])
        return io.NodeOutput(table, report, ui=ui.PreviewText(report))
