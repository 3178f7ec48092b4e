"""A small text-to-image model, segmenter and judge for coloured shapes."""
