"""Choosing a starting noise from previews: equations 1 to 4, and the search."""
