"""The policy over the stages: what to try on a wrong image, and what to keep."""
