"""Doing jobs on local cores or on a Ray cluster. Both yield each job with its result, when done."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from fsttta_nav.errors import InputError, one_line

Job = TypeVar("Job")
Result = TypeVar("Result")
_RESUME = "finished runs are kept, so run the command again"


def on_local_cores(
    work: Callable[[Job], Result], jobs: Sequence[Job], workers: int
) -> Generator[tuple[Job, Result], None, None]:
    """Use that many processes; 0 means one for each core."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    count = min(workers or cores or 1, len(jobs))
    if count == 1:
        yield from ((job, work(job)) for job in jobs)
        return
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _follow_the_parent)
    try:
        futures = {pool.submit(work, job): job for job in jobs}
        for future in as_completed(futures):
            yield futures.pop(future), future.result()
    except BrokenProcessPool as error:
        raise InputError(f"a worker died, perhaps for want of memory; {_RESUME}") from error
    finally:
        for process in set(multiprocessing.active_children()) - others:
            process.terminate()  # a run may have an hour to go
        pool.shutdown(cancel_futures=True)


def on_ray(
    work: Callable[[Job], Result], jobs: Sequence[Job], address: str, gpus: int
) -> Generator[tuple[Job, Result], None, None]:
    """Use the cluster at `address`; `local` starts one on this computer's loopback."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    if address == "local":
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # or Ray listens on the network
    try:
        import ray
    except ImportError as error:
        raise InputError("a cluster needs Ray; install this package's `ray` extra") from error
    try:
        ray.init(address, include_dashboard=False if address == "local" else None)
        task = ray.remote(num_cpus=1, num_gpus=gpus)(work)
        if ray.cluster_resources().get("GPU", 0) < gpus:
            raise InputError("device is cuda, but the cluster has no GPU")
        waiting = {task.remote(job): job for job in jobs}
        while waiting:
            (done,), _ = ray.wait(list(waiting))
            yield waiting.pop(done), ray.get(done)
    except ray.exceptions.RayTaskError as error:
        raise error.cause from error
    except (ray.exceptions.RayError, ConnectionError) as error:
        raise InputError(f"Ray failed: {one_line(error):.300}; {_RESUME}") from error
    finally:
        ray.shutdown()


def _follow_the_parent() -> None:
    """Leave Ctrl-C to the parent, and never outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent is not None

    def exit_with_it() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=exit_with_it, daemon=True).start()
