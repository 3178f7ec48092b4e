"""Finds the concepts in a prompt. `parser.parse` shows the stages in order."""
