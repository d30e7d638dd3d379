import os
import shutil
import subprocess
from collections import namedtuple
from pathlib import Path

import pytest

from ontobn.cli import main
from ontobn.runtime import collect_seldom
from tests.hubs import TURTLE

Outcome = namedtuple("Outcome", "code out err")
DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

collect_seldom()


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since tests of servers and browsers spend much of their time waiting."""
    return (os.cpu_count() or 1) + 1


@pytest.fixture(scope="session")
def data():
    """The folder of real public files, which is kept beside the checkout. Where it is, no file may be missing."""
    if not DATA.is_dir():
        pytest.skip(f"the public data files are not at {DATA}")
    return DATA


@pytest.fixture(scope="session")
def r():
    """Runs R code with bnlearn and dagitty, and gives what it prints. The arguments are in `commandArgs(TRUE)`."""
    named = os.environ.get("ONTOBN_TEST_RSCRIPT")
    program = named or shutil.which("Rscript")
    probe = "stopifnot(requireNamespace('bnlearn'), requireNamespace('dagitty'))"
    if not program or subprocess.run([program, "-e", probe], capture_output=True).returncode:
        (pytest.fail if named else pytest.skip)(
            "there is no R with bnlearn and dagitty; see ONTOBN_TEST_RSCRIPT"
        )

    def run(code, *arguments):
        done = subprocess.run(
            [program, "-", *map(str, arguments)],
            input=code,
            capture_output=True,
            encoding="utf-8",
            env=os.environ | {"LC_ALL": "C.UTF-8"},
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ONTOBN_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("ONTOBN_STATE", str(tmp_path_factory.mktemp("state")))
        patch.setenv("ONTOBN_WORKSPACE", str(tmp_path_factory.mktemp("workspace")))
        yield


@pytest.fixture(autouse=True)
def another_computer(monkeypatch):
    """Each test starts with no record of earlier outputs. Calling this forgets them again."""
    state = Path(os.environ["ONTOBN_STATE"])

    def forget():
        monkeypatch.setenv("ONTOBN_STATE", str(state / os.urandom(8).hex()))

    forget()
    return forget


@pytest.fixture
def turtle(tmp_path):
    """Writes some Turtle, with the usual prefixes, and gives its path."""

    def write(body, name="hub.ttl"):
        path = tmp_path / name
        path.write_text(TURTLE + body, encoding="utf-8")
        return path

    return write


@pytest.fixture
def file(tmp_path):
    """Writes some text or bytes, and gives the path."""

    def write(content, name="t.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


@pytest.fixture
def run(capsys):
    """Runs the command line in this process."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code, *capsys.readouterr())

    return run
