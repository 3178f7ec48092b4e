"""The study, repeated on any model: its prompts, their ratings, and the regression."""
