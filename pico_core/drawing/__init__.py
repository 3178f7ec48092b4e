"""The pictures that the nodes show."""
