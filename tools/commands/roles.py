"""The pack's own role command, in the development environment."""

from ...pico_core.roles import command


def main(arguments: list[str]) -> int:
    return command.main(arguments, "python tools/dev.py roles")
