"""Ctrl-C while the workers start."""

import os
import subprocess
import sys

import pytest

AS_A_WORKER_STARTS = """
import os, signal, sys
if "--process-name" in sys.orig_argv and "LokyProcess-1" in sys.orig_argv:
    os.killpg(0, signal.SIGINT)
"""
SCRIPT = """
import itertools, signal
from ontobn.ontology.syntax import workers

signal.signal(signal.SIGINT, signal.default_int_handler)
workers.WORKERS = 2
try:
    list(workers.read_parts(max, itertools.repeat("a"), "b"))
except KeyboardInterrupt:
    print("stopped")
"""


@pytest.mark.skipif(os.name != "posix", reason="It signals a process group.")
def test_an_interrupt_as_the_workers_start_prints_nothing(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(AS_A_WORKER_STARTS)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT], capture_output=True, text=True, start_new_session=True, timeout=60
    )
    assert (done.stdout, done.stderr) == ("stopped\n", "")
