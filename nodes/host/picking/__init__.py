"""Previewing seeds with the user's own model."""
