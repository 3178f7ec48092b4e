"""Runs one verb of dev.py inside the development environment."""

import importlib
import sys

from .harness.host import enter_host

NEED_THE_HOST = {"train", "eval", "bench", "attention", "audit", "roles_miniature"}

verb, *arguments = sys.argv[1:]
if verb in NEED_THE_HOST:
    enter_host()
sys.argv[0] = f"python tools/dev.py {verb}"
sys.exit(importlib.import_module(f".commands.{verb}", __package__).main(arguments))
