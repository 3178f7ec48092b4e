"""What to erase, recolour, move and add in a finished image, and where."""
