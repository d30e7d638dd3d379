import os
from collections import namedtuple
from pathlib import Path

import pytest

from ontobn.cli import main
from tests.hubs import TURTLE

Outcome = namedtuple("Outcome", "code out err")
DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def data():
    """The folder of real public files, which is kept beside the checkout."""
    if not DATA.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"the public data files are not at {DATA}")
    return DATA


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ONTOBN_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def turtle(tmp_path):
    """Writes some Turtle, with the usual prefixes, and gives its path."""

    def write(body, name="hub.ttl"):
        path = tmp_path / name
        path.write_text(TURTLE + body, encoding="utf-8")
        return path

    return write


@pytest.fixture
def run(capsys):
    """Runs the command line in this process."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code, *capsys.readouterr())

    return run
