"""Reading the parts of a large document on all cores."""

import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from multiprocessing import current_process, resource_tracker
from typing import Any

from ontobn.errors import OntobnError
from ontobn.runtime import WORKERS, Item, Result

FEW_PARTS = 8
"""Fewer do not repay other processes."""


def read_parts(
    read: Callable[..., Result],
    parts: Iterator[Item],
    name: str,
    more: Callable[[], Iterable[object]] = tuple,
) -> Generator[Result, None, None]:
    """In order. The first part comes at once, since it most often shows if the rest is worth reading.

    `read` gets a part, the name, and what `more` gives by then.
    """
    yield read(next(parts), name, *more())
    ahead = list(islice(parts, FEW_PARTS))
    if len(ahead) < FEW_PARTS or WORKERS == 1 or current_process().daemon:  # A daemon may start no process.
        yield from (read(part, name, *more()) for part in chain(ahead, parts))
        return
    # Unlike the standard library's, these processes neither copy ours nor run the user's script again.
    from loky import ProcessPoolExecutor

    ignoring = signal.SIGINT, signal.SIG_IGN
    pool, waiting = (
        ProcessPoolExecutor(min(WORKERS, 4), initializer=signal.signal, initargs=ignoring),
        deque[Any](),
    )
    try:
        for part in chain(ahead, parts):
            with _interrupt_deferred():
                waiting.append(pool.submit(read, part, name, *more()))
            if len(waiting) > FEW_PARTS:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except BrokenExecutor as error:
        raise OntobnError(f"A process that read {name} was killed. Is there too little memory?") from error
    finally:
        for future in waiting:
            future.cancel()
        pool.shutdown()


@contextmanager
def _interrupt_deferred() -> Iterator[None]:
    """Ctrl-C reaches every process of a command. One that starts within this never gets it, and ours gets it after.

    Otherwise a worker prints a traceback if it is interrupted as it starts, or if we are before we have sent its task.
    """
    caught: list[int] = []
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread() and callable(
            signal.getsignal(signal.SIGINT)
        ):
            stack.callback(
                signal.signal,
                signal.SIGINT,
                signal.signal(signal.SIGINT, lambda number, _: caught.append(number)),
            )
        if hasattr(signal, "pthread_sigmask"):
            resource_tracker.ensure_running()  # To start it later would lift the mask.
            stack.callback(
                signal.pthread_sigmask,
                signal.SIG_SETMASK,
                signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT]),
            )
        yield
    if caught:
        signal.raise_signal(signal.SIGINT)
