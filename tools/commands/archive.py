"""Build the archive that the Comfy Registry would serve, into out/."""

import argparse

from ..environment import ROOT
from ..release.archive import build_archive, version


def main(arguments: list[str]) -> int:
    argparse.ArgumentParser(description=__doc__).parse_args(arguments)
    target = ROOT / "out" / f"pico-{version()}.zip"
    target.parent.mkdir(exist_ok=True)
    build_archive(target)
    print(target)
    return 0
