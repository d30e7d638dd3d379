"""Ctrl-C while the workers start."""

import os
import subprocess
import sys

import pytest

SCRIPT = """
import os, signal, time
from loky.backend.process import LokyProcess
from ontobn.ontology.syntax import workers

signal.signal(signal.SIGINT, signal.default_int_handler)
workers.WORKERS, start = 2, LokyProcess.start

def interrupted(process):
    start(process)
    time.sleep(0.1)
    os.killpg(0, signal.SIGINT)

LokyProcess.start = interrupted
try:
    list(workers.read_parts(max, iter("a" * 50), "b"))
except KeyboardInterrupt:
    print("stopped")
"""


@pytest.mark.skipif(os.name != "posix", reason="It signals a process group.")
def test_an_interrupt_as_the_workers_start_prints_nothing():
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT], capture_output=True, text=True, start_new_session=True, timeout=60
    )
    assert (done.stdout, done.stderr) == ("stopped\n", "")
