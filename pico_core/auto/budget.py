"""What may be spent on one image. The unit is one evaluation: one image through the model once."""

import math
from dataclasses import dataclass


class OverBudgetError(Exception):
    pass


@dataclass
class Budget:
    limit: float = math.inf
    spent: float = 0.0

    def affords(self, amount: float) -> bool:
        return self.spent + amount <= self.limit

    def spend(self, amount: float, keeping: float = 0.0) -> None:
        """Refuses before the work is done, unless `keeping` is left over after it."""
        if not self.affords(amount + keeping):
            raise OverBudgetError
        self.spent += amount
