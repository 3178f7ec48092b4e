"""The nodes: one schema and a thin execute method a file."""
