"""From caption files to a table of counts."""
