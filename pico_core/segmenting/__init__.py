"""Finding concepts in an image."""
