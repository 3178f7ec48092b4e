"""The pack's own socket types and its place in the node menu."""

from comfy_api.latest import io

CATEGORY = "PiCo"

Concepts = io.Custom("PICO_CONCEPTS")
Segmenter = io.Custom("PICO_SEGMENTER")
Candidates = io.Custom("PICO_CANDIDATES")
Ranking = io.Custom("PICO_RANKING")
TriadCounts = io.Custom("PICO_TRIAD_COUNTS")
