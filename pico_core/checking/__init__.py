"""Which of a prompt's requirements an image meets."""
