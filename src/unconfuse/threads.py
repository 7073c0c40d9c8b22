"""Spreading work that numpy or polars does, and that so runs outside the interpreter lock, over a few cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

from unconfuse.errors import UnconfuseError

T = TypeVar("T")
R = TypeVar("R")

_THREADS = min(os.cpu_count() or 1, 4)


_first_reader: dict[str, int] = {}


def refuse_forked_child() -> None:
    """Call before using polars. Its threads do not survive a fork, and a child would wait for them for ever."""
    if _first_reader.setdefault("process", os.getpid()) != os.getpid():
        raise UnconfuseError(
            "This process was forked from one that had already read predictions, and reading would hang. Start "
            'workers with `spawn`, as in multiprocessing.get_context("spawn").Pool().'
        )


def in_threads(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Like `map`. Unlike an executor's, it takes only a few items at a time, which bounds the memory."""
    items = iter(items)
    start = list(islice(items, 2))
    if len(start) < 2:  # Starting a thread would take longer than a small file's work.
        yield from map(work, start)
        return
    with ThreadPoolExecutor(_THREADS) as pool:
        pending: deque[Future[R]] = deque()
        for item in chain(start, items):
            pending.append(pool.submit(work, item))
            if len(pending) > _THREADS:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
