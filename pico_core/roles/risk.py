"""What the counts of a triad say about its picture.

The study's thresholds belong to LAION. These rules compare a table's counts only with each other, so they
hold at any size, and they answer "unknown" when chance could explain the counts.
"""

from enum import Enum, StrEnum, auto

from .table import Counts

SIGNIFICANCE = 0.05  # 5 captions against none is the least that passes
ATYPICAL_SHARE = 0.25  # A word seldom acts if it is the subject in fewer of its uses.


class Risk(StrEnum):
    """From the least worrying to the most."""

    NONE = "none"  # no triad at all
    LOW = "low"
    UNKNOWN = "unknown"
    MEDIUM = "medium"
    HIGH = "high"

    @property
    def rank(self) -> int:
        return list(Risk).index(self)


class Evidence(Enum):
    USUAL_ORDER = auto()
    REVERSE_IS_USUAL = auto()
    BOTH_ORDERS = auto()
    SELDOM_ACTS_AND_SEEN_REVERSED = auto()
    SELDOM_ACTS = auto()
    TOO_FEW = auto()

    @property
    def risk(self) -> Risk:
        return RISKS[self]


RISKS = {
    Evidence.USUAL_ORDER: Risk.LOW,
    Evidence.REVERSE_IS_USUAL: Risk.HIGH,
    Evidence.BOTH_ORDERS: Risk.MEDIUM,
    Evidence.SELDOM_ACTS_AND_SEEN_REVERSED: Risk.HIGH,
    Evidence.SELDOM_ACTS: Risk.MEDIUM,
    Evidence.TOO_FEW: Risk.UNKNOWN,
}


def weigh(counts: Counts) -> Evidence:
    """The object's usual role is no evidence: captions make people the subject of nearly everything."""
    if _is_below(counts.OVS, counts.SVO, share=0.5):
        return Evidence.USUAL_ORDER
    if _is_below(counts.SVO, counts.OVS, share=0.5):
        return Evidence.REVERSE_IS_USUAL
    if _is_below(0, counts.SVO, share=0.5):  # This order is familiar, and the reverse about as common.
        return Evidence.BOTH_ORDERS
    if _is_below(counts.Sxx, counts.xxS, ATYPICAL_SHARE):
        return Evidence.SELDOM_ACTS_AND_SEEN_REVERSED if counts.OVS > counts.SVO else Evidence.SELDOM_ACTS
    return Evidence.TOO_FEW


def _is_below(count: int, other: int, share: float) -> bool:
    """A one-sided binomial test that `count` is less than this share of the two together."""
    from scipy.stats import binom

    return bool(binom.cdf(count, count + other, share) < SIGNIFICANCE)
