"""The role check in brief, for a node that has another job."""

from ....pico_core.parsing.parser import Parse
from ....pico_core.roles.advice import REMEDY, reason
from ....pico_core.roles.check import check_roles
from ....pico_core.roles.risk import Risk
from ....pico_core.roles.table import shipped_table


def role_warning(parse: Parse) -> str | None:
    """Two sentences if the built-in table shows a high risk. A prompt with no action never opens it."""
    if not parse.clauses:
        return None
    check = check_roles(parse, shipped_table())
    return f"{reason(check.findings[0])} {REMEDY}" if check.risk is Risk.HIGH else None
