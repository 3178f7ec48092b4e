"""Repair with the user's own model."""
