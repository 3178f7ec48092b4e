"""Build the archive that the Comfy Registry would serve, into out/."""

import argparse

from ..archive import build_archive, version
from ..environment import ROOT


def main(arguments: list[str]) -> int:
    argparse.ArgumentParser(description=__doc__).parse_args(arguments)
    target = ROOT / "out" / f"pico-{version()}.zip"
    target.parent.mkdir(exist_ok=True)
    build_archive(target)
    print(target)
    return 0
