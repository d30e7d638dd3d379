"""Help for long work: telling what is going on, using all cores, and keeping the garbage collector out of the way."""

import atexit
import gc
import logging
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

WORKERS = min(8, os.cpu_count() or 1)

progress = logging.getLogger("ontobn.progress")
"""Each stage of long work is logged here at INFO; the command line shows the latest."""
LASTING = "lasting"
"""A record of progress with this attribute is not to be replaced by the next."""

_stages = ContextVar[tuple[str, ...]]("stages", default=())


@contextmanager
def stage(name: str, *, within: str = "") -> Iterator[None]:
    """Tell of a stage of work, after the names of those that it lies in, or else after the name `within`.

    A generator must not yield inside one.
    """
    token = _stages.set((*(_stages.get() or filter(None, [within])), name))
    try:
        progress.info("%s", ": ".join(_stages.get()))
        yield
    finally:
        _stages.reset(token)


def tell_count(count: str, *, within: str) -> None:
    """Tell how far the present stage is."""
    progress.info("%s: %s", ": ".join(_stages.get()) or within, count)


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


def collect_seldom() -> None:
    """For a process of our own. Imports and the exit set off collections that free next to nothing."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def in_parallel(function: Callable[[Item], Result], items: Iterable[Item], rows: int) -> list[Result]:
    """For work on columns in numpy or Arrow, which let other threads run. Short ones do not repay the threads."""
    if rows < 20_000:
        return list(map(function, items))
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(WORKERS) as pool:
        return list(pool.map(function, items))
