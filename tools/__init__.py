"""Development tools. None of this ships with the pack."""
