"""The two methods. They share one pipeline, and differ in how they schedule, score and weight."""

from enum import Enum


class Method(str, Enum):
    BALANCED = "balanced"
    PAPER = "paper"
