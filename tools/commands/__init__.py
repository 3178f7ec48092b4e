"""One module a verb of dev.py, each with `main(arguments)`."""
