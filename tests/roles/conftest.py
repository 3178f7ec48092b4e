from pathlib import Path

import pytest

from pico.pico_core.roles import command
from pico.pico_core.roles.table import load_table


@pytest.fixture
def frozen_file():
    return Path(__file__).with_name("version_1.json")


@pytest.fixture
def frozen(frozen_file):
    return load_table(frozen_file)


@pytest.fixture
def run(capsys):
    """Runs the command, and gives its status and all that it printed."""

    def run(*arguments):
        status = command.main(list(map(str, arguments)))
        return status, "".join(capsys.readouterr())

    return run
