"""Runs the command from an installed pack, whatever its folder is called: python pico_core/roles ACTION."""

import importlib
import sys
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parents[2])  # in place of this folder
command = importlib.import_module("pico_core.roles.command")
sys.exit(command.main(sys.argv[1:], "python pico_core/roles"))
