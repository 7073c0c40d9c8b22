"""A second process for the command line, so that loading and running the renderer overlap with other work.

It is forked before any library has started a thread. Where that is not safe there is none, and nothing but the
time changes. It makes a report about a fifth sooner where a core is free, for about a tenth more CPU time.
"""

import os
import signal
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from importlib import import_module
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from threading import Thread
from typing import Any, TypeVar

T = TypeVar("T")


_SLOW_FORMATS = {"html", "pdf", "email", "card"}
_LARGE_INPUT_BYTES = 100_000_000


class SecondProcess:
    def __init__(self, warm_up: Callable[[], object]) -> None:
        (jobs, self._jobs), (self._answers, answers) = Pipe(duplex=False), Pipe(duplex=False)
        self._process = os.fork()
        if not self._process:
            try:
                self._jobs.close()
                self._answers.close()
                _serve(jobs, answers, warm_up)
            finally:
                os._exit(0)
        jobs.close()
        answers.close()
        self._queue = ThreadPoolExecutor(1)

    def start(self, function: Callable[..., T], *arguments: Any) -> Callable[[], T]:
        """Returns a way to get the result. If the process fails, that does the job here, and raises what it raises."""
        pending: Future[list[T]] = self._queue.submit(self._ask, function, arguments)
        return lambda: (pending.result() or [function(*arguments)])[0]

    def expect_charts(self) -> None:
        self.start(_load_charts)

    def _ask(self, function: Callable[..., T], arguments: tuple[Any, ...]) -> list[T]:
        try:
            self._jobs.send((function, arguments))
            return list(self._answers.recv())
        except (OSError, EOFError):
            return []

    def stop(self) -> None:
        os.kill(self._process, signal.SIGKILL)  # It writes no file of ours, so it has nothing to finish.
        os.waitpid(self._process, 0)


@contextmanager
def second_process(formats: Collection[str], inputs: Iterable[Path] = ()) -> Iterator[SecondProcess | None]:
    """Only for a process that has started no thread, so not for the Python API."""
    # Reading a large file needs both cores, so matplotlib is not then loaded on the off chance.
    is_small = sum(path.stat().st_size for path in inputs if path.is_file()) < _LARGE_INPUT_BYTES
    second = None
    if _SLOW_FORMATS.intersection(formats) and sys.platform == "linux" and len(os.sched_getaffinity(0)) > 1:
        with suppress(OSError):
            second = SecondProcess(lambda: _warm_up(is_small))
    try:
        yield second
    finally:
        if second:
            second.stop()


def _warm_up(with_charts: bool) -> None:
    """What can be done before there are results."""
    import_module("unconfuse.render.views.report")
    import_module("unconfuse.render.templating").compile_ahead()
    if with_charts:
        _load_charts()


def _load_charts() -> None:
    """Load matplotlib in a thread, so that a report that turns out to have no chart does not wait for it."""
    Thread(target=import_module("unconfuse.render.charts.drawing").load_matplotlib, daemon=True).start()


def _serve(jobs: Connection, answers: Connection, warm_up: Callable[[], object]) -> None:
    warm_up()
    while True:  # until the parent's end of the pipe closes
        function, arguments = jobs.recv()
        answer = []
        with suppress(Exception):
            answer.append(function(*arguments))
        answers.send(answer)
