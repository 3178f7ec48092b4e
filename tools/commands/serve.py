"""Start ComfyUI on loopback with the pack and the miniature. Other arguments go to ComfyUI."""

import argparse
import os
import subprocess

from ..environment import announce
from ..harness import server
from ..harness.host import BASE


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--port", type=int, default=8188)
    options, rest = parser.parse_known_args(arguments)

    server.install(BASE)
    announce(f"Models and outputs are in {BASE}")
    command = [*server.command(BASE, options.port), *rest]
    if os.name == "posix":
        os.execv(command[0], command)
    return subprocess.call(command)
