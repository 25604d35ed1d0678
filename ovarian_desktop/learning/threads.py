"""Each fit runs on one BLAS thread, and independent fits run side by side."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from contextvars import ContextVar, copy_context
from functools import cache
from math import inf
from typing import TypeVar

import scipy.linalg  # noqa: F401  (its BLAS must be loaded before the libraries are listed)
from threadpoolctl import ThreadpoolController

from ovarian_desktop.progress import Progress, silent

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_THREADS = 4
"""Between matrix operations a fit holds the interpreter's lock, so more would only wait for it."""

_FEWEST_FOR_THREADS = 400
"""Cases. A smaller fit hardly lets go of that lock, so that a second thread only slows it."""

_LEAST_SHARE = 400_000
"""In kernel values. For fewer, starting a thread takes longer than it saves."""

_THREADS = min(os.cpu_count() or 1, _MOST_THREADS)
_libraries = cache(ThreadpoolController)
_is_alone = ContextVar("is_alone", default=True)


def one_thread() -> AbstractContextManager[object]:
    """numpy and scipy each bring a pool of threads. They spin while they wait, so they compete,
    and on a busy machine they make a fit fifty times slower.
    """
    limit: AbstractContextManager[object] = _libraries().limit(limits=1, user_api="blas")
    return limit


def side_by_side(
    work: Callable[[Item, Progress], Result],
    items: Sequence[Item],
    progress: Progress,
    step: str,
    *,
    cases: float = inf,
) -> list[Result]:
    """`work` on each item, in threads, with the results in order. `step` is such as "Fold".

    Threads keep the cases in this process, and need nothing special in a frozen program. The
    callback that `work` gets reports the items done, and raises once the user has cancelled.
    `cases` is the size of each item's fits, if they may be small.
    """
    results: list[Result] = []

    def report(*_: object) -> None:
        done = len(results)
        progress(done / len(items), f"{step} {min(done + 1, len(items))} of {len(items)}")

    def beside_others(item: Item) -> Result:
        _is_alone.set(False)
        return work(item, report)

    threads = _THREADS if cases >= _FEWEST_FOR_THREADS else 1
    with one_thread(), ThreadPoolExecutor(threads) as pool:
        futures = [pool.submit(copy_context().run, beside_others, item) for item in items]
        try:
            for future in futures:
                report()
                results.append(future.result())
        finally:
            pool.shutdown(cancel_futures=True)
    return results


def in_shares(work: Callable[[slice], Result], rows: int, columns: int) -> list[Result]:
    """`work` on each share of a large matrix's rows. They are the same shares on any machine."""
    count = min(rows * columns // _LEAST_SHARE, _MOST_THREADS)
    if count < 2:
        return [work(slice(0, rows))]
    shares = [slice(rows * at // count, rows * (at + 1) // count) for at in range(count)]
    if not _is_alone.get():
        return list(map(work, shares))
    return side_by_side(lambda share, _: work(share), shares, silent, "")
