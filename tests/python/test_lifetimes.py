"""Threads, Ctrl-C, forks and exit."""

import copy
import multiprocessing
import signal
import subprocess
import sys
import threading
from contextlib import suppress

import clbuf
import numpy as np
import pytest
from clbuf import ArgumentError, Buffer, Context


def test_ctrl_c_ends_a_wait_while_other_threads_run() -> None:
    pyopencl = pytest.importorskip("pyopencl")
    queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))
    guest = Context.adopt(queue)
    source, target = Buffer(guest, [1, 2]), Buffer(guest, [0, 0])
    gate = pyopencl.UserEvent(queue.context)
    pyopencl.enqueue_barrier(queue, wait_for=[gate])
    try:
        target[:] = source
        for wait in (guest.finish, target.download, target.download_async().wait):
            with pytest.raises(KeyboardInterrupt):
                threading.Timer(0.02, signal.raise_signal, [signal.SIGINT]).start()
                wait()
    finally:
        gate.set_status(pyopencl.command_execution_status.COMPLETE)
    assert list(target) == [1, 2]


def test_progress_stops_a_computation(context: Context) -> None:
    def stop(share: float) -> None:
        assert share < 1
        with pytest.raises(ArgumentError, match="another call"):
            context.release()
        signal.raise_signal(signal.SIGINT)

    cloud = clbuf.mesh.Mesh(np.random.default_rng(1).random((5000, 3)))
    with pytest.raises(KeyboardInterrupt):
        clbuf.mesh.compare_batch(context, [cloud] * 1000, progress=stop)
    assert list(Buffer(context, [1])) == [1]


def test_threads_cannot_free_what_others_use(context: Context) -> None:
    buffer = Buffer(context, np.ones(50_000, "i4"))
    sums = set()

    def work(first: int) -> None:
        for step in range(first, first + 200):
            with suppress(ArgumentError):
                sums.add(buffer.download()[:1000].sum())
            with suppress(ArgumentError):
                buffer.resize(1000 + step % 7 * 20_000)
                buffer.shrink_to_fit()

    threads = [threading.Thread(target=work, args=[first]) for first in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sums == {1000}


def doubled(values: list[int]) -> list[int]:
    return list(Buffer(Context(), values).download() * 2)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_multiprocessing(context: Context) -> None:
    with multiprocessing.get_context("fork").Pool(1) as pool, pytest.raises(clbuf.Error, match="spawn"):
        pool.apply(doubled, [[1]])
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(doubled, [[1, 2]]) == [2, 4]
    with pytest.raises(TypeError, match="open a Context in each process"):
        copy.copy(Buffer(context, [1]))


AT_EXIT = """
import atexit, os, sys, threading
atexit.register(lambda: print(buffer[0]))  # It runs after clbuf's own handler.
import clbuf, numpy as np

context = clbuf.Context()
buffer = clbuf.Buffer(context, [7])
mapped = clbuf.Buffer(context, [1]).map().array
cycle = [clbuf.Queue(context).__enter__(), buffer.download_async(), clbuf.Image.zeros(context, (2, 2), "r float32")]
cycle.append(cycle)
if os.fork() == 0:
    atexit._clear()
    sys.exit()
assert os.wait()[1] == 0

def churn(started):
    while True:
        clbuf.Buffer(context, np.ones(100_000)).download()
        started.set()

for _ in range(3):
    started = threading.Event()
    threading.Thread(target=churn, args=[started], daemon=True).start()
    started.wait()
"""


def test_exit_with_everything_alive() -> None:
    ended = subprocess.run([sys.executable, "-BWignore", "-c", AT_EXIT], capture_output=True, text=True, check=False)
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, "7\n", "")
