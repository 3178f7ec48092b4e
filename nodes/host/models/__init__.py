"""The networks that the pack loads, their files and their memory."""
