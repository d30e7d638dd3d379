"""Help for long work: telling what is going on, and keeping the garbage collector out of the way."""

import gc
import logging
from collections.abc import Iterator
from contextlib import contextmanager

progress = logging.getLogger("ontobn.progress")
"""Each stage of long work is logged here at INFO; the command line shows the latest."""


@contextmanager
def collector_paused() -> Iterator[None]:
    """Building millions of small records sets off full collections that free nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
