"""What the counts of a triad say about its picture.

The study's thresholds belong to LAION. These rules compare a table's counts only with each other, so they
hold at any size, and they answer "unknown" when chance could explain the counts.
"""

from enum import Enum
from typing import NamedTuple

from .table import Counts

SIGNIFICANCE = 0.05  # 5 captions against none is the least that passes
ATYPICAL_SHARE = 0.25  # A word is out of its role if it has that role in fewer of its uses.


class Order(str, Enum):
    DEFAULT = "default"
    FLIPPED = "flipped"
    TIED = "tied"
    UNSEEN = "unseen"


class Risk(str, Enum):
    """From the least worrying to the most."""

    NONE = "none"  # no triad at all
    LOW = "low"
    UNKNOWN = "unknown"
    MEDIUM = "medium"
    HIGH = "high"

    @property
    def rank(self) -> int:
        return list(Risk).index(self)


class Evidence(NamedTuple):
    order: Order
    is_order_clear: bool
    is_familiar: bool  # the triad itself is seen often enough to count
    has_atypical_subject: bool
    has_atypical_object: bool

    @property
    def risk(self) -> Risk:
        if self.is_order_clear:
            return Risk.LOW if self.order is Order.DEFAULT else Risk.HIGH
        if self.is_familiar:  # and so is its reverse
            return Risk.MEDIUM
        if self.has_atypical_subject:
            return Risk.HIGH
        return Risk.MEDIUM if self.has_atypical_object else Risk.UNKNOWN


def weigh(counts: Counts) -> Evidence:
    return Evidence(
        order=order_of(counts),
        is_order_clear=_is_below(min(counts.SVO, counts.OVS), max(counts.SVO, counts.OVS), share=0.5),
        is_familiar=_is_below(0, counts.SVO, share=0.5),
        has_atypical_subject=_is_below(counts.Sxx, counts.xxS, ATYPICAL_SHARE),
        has_atypical_object=_is_below(counts.xxO, counts.Oxx, ATYPICAL_SHARE),
    )


def order_of(counts: Counts) -> Order:
    if counts.SVO == counts.OVS:
        return Order.TIED if counts.SVO else Order.UNSEEN
    return Order.DEFAULT if counts.SVO > counts.OVS else Order.FLIPPED


def _is_below(count: int, other: int, share: float) -> bool:
    """A one-sided binomial test that `count` is less than this share of the two together."""
    from scipy.stats import binom

    return bool(binom.cdf(count, count + other, share) < SIGNIFICANCE)
