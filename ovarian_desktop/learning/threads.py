"""Each fit runs on one BLAS thread, and independent fits run side by side."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from contextvars import copy_context
from functools import cache
from typing import TypeVar

import scipy.linalg  # noqa: F401  (its BLAS must be loaded before the libraries are listed)
from threadpoolctl import ThreadpoolController

from ovarian_desktop.progress import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_THREADS = 4
"""Between matrix operations a fit holds the interpreter's lock, so more would only wait for it."""

_libraries = cache(ThreadpoolController)


def one_thread() -> AbstractContextManager[object]:
    """numpy and scipy each bring a pool of threads, and on small matrices they compete."""
    limit: AbstractContextManager[object] = _libraries().limit(limits=1, user_api="blas")
    return limit


def side_by_side(
    work: Callable[[Item, Progress], Result], items: Sequence[Item], progress: Progress, step: str
) -> list[Result]:
    """`work` on each item, in threads, with the results in order. `step` is such as "Fold".

    Threads keep the cases in this process, and need nothing special in a frozen program. The
    callback that `work` gets reports the items done, and raises once the user has cancelled.
    """
    results: list[Result] = []

    def report(*_: object) -> None:
        done = len(results)
        progress(done / len(items), f"{step} {min(done + 1, len(items))} of {len(items)}")

    with one_thread(), ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        futures = [pool.submit(copy_context().run, work, item, report) for item in items]
        try:
            for future in futures:
                report()
                results.append(future.result())
        finally:
            pool.shutdown(cancel_futures=True)
    return results
