"""Runs tasks in order in this process, in several, or on a Dask cluster."""

import multiprocessing
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import lru_cache
from threading import Thread
from time import monotonic
from typing import Any, TypeVar

from ...errors import InputError, check_range

Task = TypeVar("Task")
Result = TypeVar("Result")

MAX_JOBS = 256
_MAX_WINDOWS_JOBS = 61  # ProcessPoolExecutor refuses more
# Enough that no worker waits, and few enough that memory does not follow the input.
_TASKS_PER_WORKER = 4
_CONNECT_SECONDS = 10
_PATIENCE_SECONDS = 2

_work: Callable[[Any], Any]  # in a worker process


def run_in_order(
    work: Callable[[Task], Result],
    tasks: Iterable[Task],
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    note: Callable[[str], None] = lambda _: None,
) -> Iterator[Result]:
    """`map(work, tasks)`, on `jobs` processes or a cluster. Each worker receives `work` once."""
    check_range("jobs", jobs, 1, MAX_JOBS, whole=True)
    if scheduler and jobs > 1:
        raise InputError("Give --jobs or --scheduler, not both: a cluster uses all its workers.")
    if scheduler:
        return _on_cluster(work, tasks, scheduler, note)
    return _in_processes(work, tasks, jobs) if jobs > 1 else map(work, tasks)


def _ahead(futures: Iterable[Any], window: Callable[[], int]) -> Iterator[Any]:
    """`futures` in order, drawn no further than `window()` ahead."""
    pending: deque[Any] = deque()
    for future in futures:
        pending.append(future)
        while len(pending) >= window():
            yield pending.popleft()
    while pending:
        yield pending.popleft()


def _in_processes(
    work: Callable[[Task], Result], tasks: Iterable[Task], jobs: int
) -> Iterator[Result]:
    if sys.platform == "win32":
        jobs = min(jobs, _MAX_WINDOWS_JOBS)
    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(work,))
    try:
        futures = (pool.submit(_run_task, task) for task in tasks)
        for future in _ahead(futures, lambda: jobs * _TASKS_PER_WORKER):
            yield future.result()
    except BrokenProcessPool as error:
        raise InputError(
            "A worker process was killed, perhaps for lack of memory. Run again with fewer --jobs."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C for all
    Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A pool's workers would otherwise wait for ever after their parent is killed."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _run_task(task: Any) -> Any:
    return _work(task)


def _on_cluster(
    work: Callable[[Task], Result], tasks: Iterable[Task], address: str, note: Callable[[str], None]
) -> Iterator[Result]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise InputError("--scheduler needs Dask: pip install 'spacy-hmm-tagger[dask]'") from error
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}. Give the address that it printed."
        ) from error
    with client:
        # A task's result, unlike scattered data, is made again when its worker dies.
        shared = client.submit(_itself, work, pure=False)
        futures = (client.submit(_call, shared, _Sealed(task), pure=False) for task in tasks)
        # Workers come and go; asking once a second is enough.
        n_workers = lru_cache(1)(lambda _second: max(len(client.nthreads()), 1))
        try:
            for future in _ahead(futures, lambda: n_workers(int(monotonic())) * _TASKS_PER_WORKER):
                yield _result(future, address, note)
        except KilledWorker as error:
            raise InputError(
                "One batch has killed several of the cluster's workers. Give them more memory."
            ) from error
        except (CancelledError, OSError, ImportError, RuntimeError) as error:
            raise InputError(
                f"The cluster at {address} failed: {error}\nCheck that it is running, and that "
                "each of its machines has this version of spacy-hmm-tagger, and any code of the "
                "pipeline's own."
            ) from error


def _result(future: Any, address: str, note: Callable[[str], None]) -> Any:
    """Wait for a task, and say so if there is nobody to run it: workers may yet come."""
    from distributed import TimeoutError as StillRunning

    while not future.done():
        with suppress(StillRunning):
            future.exception(timeout=_PATIENCE_SECONDS)
        if not future.done() and not future.client.nthreads():
            note(f"The cluster has no workers. Waiting for one: dask worker {address}")
            break
    return future.result()


class _Sealed:
    """Hides a task from Dask, which would search its lists and tuples for keys and calls."""

    def __init__(self, task: Any) -> None:
        self.task = task


def _itself(value: Any) -> Any:
    return value


def _call(work: Callable[[Any], Any], sealed: _Sealed) -> Any:
    return work(sealed.task)
