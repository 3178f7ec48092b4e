"""What a release ships: the archive, the templates and their pictures."""
