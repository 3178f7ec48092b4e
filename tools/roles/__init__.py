"""The relation miniature, whose triad counts are known, and the measurements of the role priors."""
