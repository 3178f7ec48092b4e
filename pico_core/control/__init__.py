"""Weighting each concept's words in attention by place: equations 5 to 14, and our own rule."""
