"""PiCo Auto, attached to whichever node samples with its model."""
