"""Seeded training of each part of the miniature."""
