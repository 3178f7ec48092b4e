"""Says whether the prompt's roles go against those of the training captions."""

from comfy_api.latest import io

from ..pico_core.roles.advice import advise, describe_counts
from ..pico_core.roles.check import check_roles
from ..pico_core.roles.study.fit import load_fit
from ..pico_core.roles.table import Table
from . import inputs, sockets
from .host.roles import files as role_files
from .host.roles.negative import UNTIL, negative_for
from .host.roles.panel import Panel
from .host.text.conditioning import encode
from .host.text.prompt import ParsedPrompt


class RoleCheck(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="PiCoRoleCheck",
            display_name="PiCo Role Check",
            category=sockets.CATEGORY,
            description='Warns of prompts like "a ball chasing a dog", whose roles training captions seldom '
            "have, and steers away from the usual order.",
            has_intermediate_output=True,
            inputs=[
                inputs.concepts(),
                io.Combo.Input(
                    "table",
                    options=list(role_files.tables()),
                    tooltip="A count table in models/role_counts. The built-in one is small, and stands in "
                    "for the model's own training captions.",
                ),
                io.String.Input(
                    "negative_prompt",
                    multiline=True,
                    dynamic_prompts=True,
                    default="",
                    optional=True,
                    placeholder="negative prompt",
                    tooltip="Your usual negative prompt, for the negative output.",
                ),
                sockets.TriadCounts.Input(
                    "counts", optional=True, tooltip="From PiCo Count Captions. Used in place of table."
                ),
                io.Combo.Input(
                    "fit",
                    options=[role_files.NO_FIT, *role_files.fits()],
                    optional=True,
                    advanced=True,
                    tooltip="A regression in models/role_fits, made with the same table. With one, the "
                    "report predicts the alignment.",
                ),
                inputs.number(
                    "reverse_until",
                    UNTIL,
                    0,
                    1,
                    0.05,
                    "At high risk, the reversed clause joins the negative for this share of the run. "
                    "0 turns that off.",
                ),
            ],
            outputs=[
                io.String.Output("report", tooltip="The risk, why, what was done and what to try."),
                io.String.Output("risk", tooltip="The highest: none, low, unknown, medium or high."),
                io.String.Output(
                    "reversed_prompt", tooltip="Subject and object exchanged. Empty if there are none."
                ),
                io.Conditioning.Output("reversed", tooltip="The reversed prompt, encoded."),
                io.Conditioning.Output(
                    "negative",
                    tooltip="For the sampler and the scorer: negative_prompt, joined in the first steps by "
                    "the reversed clause if the risk is high.",
                ),
            ],
        )

    @classmethod
    def fingerprint_inputs(cls, **_: object) -> object:
        """A table or a fit may be replaced under the same name."""
        return list(map(role_files.stamp, [*role_files.tables().values(), *role_files.fits().values()]))

    @classmethod
    def execute(
        cls,
        concepts: ParsedPrompt,
        table: str = role_files.SHIPPED_NAME,
        negative_prompt: str = "",
        counts: Table | None = None,
        fit: str = role_files.NO_FIT,
        reverse_until: float = UNTIL,
    ) -> io.NodeOutput:
        name, counted = ("the counts input", counts) if counts else (table, role_files.open_table(table))
        fitted = None if fit == role_files.NO_FIT else load_fit(role_files.locate(fit, role_files.fits()))
        check = check_roles(concepts.parse, counted, fitted)
        negative, action = negative_for(check, concepts.clip, negative_prompt, reverse_until)
        figures = [line for finding in check.findings for line in describe_counts(finding)]
        source = [f"Counted in {name}: {counted.summary()}", *sorted(counted.credits)]
        panel = Panel(advise(check, action), {"Counts": [*figures, *source]})
        reverse = encode(concepts.clip, check.reversed_prompt)
        return io.NodeOutput(
            panel.report, check.risk.value, check.reversed_prompt, reverse, negative, ui=panel.as_ui()
        )
