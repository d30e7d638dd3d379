"""Slow work in threads, with its progress on the page and a way to cancel it."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

from nicegui import ui

from ontobn.errors import OntobnError
from ontobn.files import inputs_read
from ontobn.runtime import LASTING

Result = TypeVar("Result")

_PATIENCE = 0.3
"""Seconds after which progress is shown, and between looks at it."""


class CancelledError(OntobnError):
    def __init__(self) -> None:
        super().__init__("Cancelled. Nothing was changed.")


@dataclass(eq=False)
class _Job:
    can_cancel: bool
    stage: str = "Working"
    estimate: str = ""
    cancelled: bool = False


_job: ContextVar[_Job | None] = ContextVar("job", default=None)


class _Stages(logging.Handler):
    """A thread cannot be stopped from outside, so cancelled work ends when it next tells of its progress."""

    def emit(self, record: logging.LogRecord) -> None:
        if job := _job.get():
            if job.cancelled:
                raise CancelledError
            if hasattr(record, LASTING):
                job.estimate = f" {record.getMessage()}"
            else:
                job.stage = record.getMessage()


stages = _Stages()


@contextmanager
def past_cancelling() -> Iterator[None]:
    """For what follows a change that has been saved."""
    token = _job.set(None)
    try:
        yield
    finally:
        _job.reset(token)


class Worker:
    """That of one page. Errors of the work are raised."""

    def __init__(self) -> None:
        self._slow: list[_Job] = []
        with ui.element().classes("x-busy") as self._banner:
            self._stage = ui.label().props("role=status")
            self._cancel = ui.button("Cancel", on_click=self._cancel_all).props(
                "flat dense no-caps color=white"
            )
            ui.linear_progress(show_value=False, size="3px", color="amber").props(
                "indeterminate aria-label=Progress"
            )
        self._banner.visible = False

    async def run(
        self, work: Callable[[], Result], *, can_cancel: bool = False, saves: bool = False
    ) -> Result:
        """Cancelled work that `saves` is waited for, and counts if it was past its last stage."""
        job = _Job(can_cancel)

        def in_thread() -> Result:
            _job.set(job)
            inputs_read.set([])
            return work()

        task = asyncio.ensure_future(asyncio.to_thread(in_thread))
        try:
            while not (await asyncio.wait([task], timeout=_PATIENCE))[0] and (saves or not job.cancelled):
                if job not in self._slow:
                    self._slow.append(job)
                self._show()
        finally:
            if job in self._slow:
                self._slow.remove(job)
                self._show()
        if job.cancelled and not saves:
            task.add_done_callback(lambda done: done.cancelled() or done.exception())
            raise CancelledError
        return task.result()

    def _cancel_all(self) -> None:
        for job in self._slow:
            job.cancelled = job.can_cancel
        self._show()

    def _show(self) -> None:
        self._banner.visible = bool(self._slow)
        if self._slow:
            job = max(self._slow, key=lambda one: one.can_cancel)
            self._stage.text = "Cancelling…" if job.cancelled else f"{job.stage}…{job.estimate}"
            self._cancel.visible = job.can_cancel and not job.cancelled
