"""From a node's widgets to the method that it names. Below here, 0 no longer stands for a default."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from ..pico_core.control.balanced import BalancedControl
from ..pico_core.control.method import ControlMethod
from ..pico_core.control.paper import PaperControl
from ..pico_core.picking.methods import BalancedPicking, PaperPicking, PickingMethod, Score

PICKING: dict[str, type[PickingMethod]] = {"balanced": BalancedPicking, "paper": PaperPicking}
CONTROL: dict[str, type[ControlMethod]] = {"balanced": BalancedControl, "paper": PaperControl}


def picking_method(
    name: str, score: str = Score.BOTH, preview_steps: int = 0, **widgets: Any
) -> PickingMethod:
    return _built(PICKING[name], widgets | {"score": Score(score)}, preview_steps=preview_steps)


def control_method(
    name: str, gamma: float = 0, end_percent: float = 0, looks: int = 0, **widgets: Any
) -> ControlMethod:
    return _built(
        CONTROL[name], widgets, gamma=gamma, joint_gamma=gamma, end_percent=end_percent, updates=looks
    )


def _built(method: type, widgets: Mapping[str, Any], **unless_zero: float) -> Any:
    """Each method takes the widgets that it has a use for."""
    given = {**widgets, **{name: value for name, value in unless_zero.items() if value}}
    return method(**{field.name: given[field.name] for field in fields(method) if field.name in given})
