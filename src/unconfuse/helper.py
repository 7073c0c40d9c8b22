"""A second process for the command line, so that loading and running the renderer overlap with other work.

It is forked before any library has started a thread. Where that is not safe there is no helper, and nothing but the
time changes.
"""

import os
import signal
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from typing import Any, TypeVar

T = TypeVar("T")


class Helper:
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

    @classmethod
    def if_worthwhile(cls, warm_up: Callable[[], object]) -> "Helper | None":
        if sys.platform == "linux" and len(os.sched_getaffinity(0)) > 1:
            with suppress(OSError):
                return cls(warm_up)
        return None

    def start(self, function: Callable[..., T], *arguments: Any) -> Callable[[], T]:
        """Returns a way to get the result. If the helper fails, that does the job here, and raises what it raises."""
        pending: Future[list[T]] = self._queue.submit(self._ask, function, arguments)
        return lambda: (pending.result() or [function(*arguments)])[0]

    def _ask(self, function: Callable[..., T], arguments: tuple[Any, ...]) -> list[T]:
        try:
            self._jobs.send((function, arguments))
            return list(self._answers.recv())
        except (OSError, EOFError):
            return []

    def stop(self) -> None:
        os.kill(self._process, signal.SIGKILL)  # It writes no file of ours, so it has nothing to finish.
        os.waitpid(self._process, 0)


def _serve(jobs: Connection, answers: Connection, warm_up: Callable[[], object]) -> None:
    warm_up()
    while True:  # until the parent's end of the pipe closes
        function, arguments = jobs.recv()
        answer = []
        with suppress(Exception):
            answer.append(function(*arguments))
        answers.send(answer)
