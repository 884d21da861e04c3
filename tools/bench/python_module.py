#!/usr/bin/env python3
"""Times the installed package clbuf beside PyOpenCL, and beside the same calls from C++.

Usage: python_module.py [launch] [frames] [primitives] [PATH/TO/clbuf-bench-calls]
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import clbuf
import numpy as np

SOURCE = """
kernel void add(global const float* a, global const float* b, global float* sum, uint count) {
    const size_t i = get_global_id(0);
    if (i < count) sum[i] = a[i] + b[i];
}"""
Timed = Callable[[], float]

context = clbuf.Context()
random = np.random.default_rng(1)


def timed(work: Callable[[], object], finish: Callable[[], object], repeats: int = 1) -> Timed:
    def run() -> float:
        start = time.perf_counter()
        for _ in range(repeats):
            work()
        finish()
        return (time.perf_counter() - start) / repeats

    return run


def race(work: str, ours: Timed, theirs: Timed, peer: str, target: float, seconds: float = 1) -> None:
    """Takes turns after a warm-up, so that both meet the same noise, and prints the medians."""
    ours(), theirs()
    pairs: list[tuple[float, float]] = []
    end = time.perf_counter() + seconds
    while len(pairs) < 3 or time.perf_counter() < end:
        pairs.append((ours(), theirs()))
    mine, other = (median(times) * 1e6 for times in zip(*pairs))
    verdict = "" if other / mine >= target else "MISSED"
    print(f"{work:28} {mine:12.1f} us  {peer:8} {other:12.1f} us  {other / mine:6.2f}x, target {target}x {verdict}",
          flush=True)


def require(is_right: object) -> None:
    if not is_right:
        sys.exit("a timed result is wrong")


class Peer:
    """PyOpenCL on the same device, with a memory pool, and with the kernel's scalar type declared."""

    def __init__(self) -> None:
        import pyopencl
        import pyopencl.array
        import pyopencl.tools

        device = next(device for platform in pyopencl.get_platforms() for device in platform.get_devices()
                      if device.name.strip() == context.device.name)
        self.queue = pyopencl.CommandQueue(pyopencl.Context([device]))
        self.pool = pyopencl.tools.MemoryPool(pyopencl.tools.ImmediateAllocator(self.queue))
        self.arrays = pyopencl.array
        self.add = pyopencl.Program(self.queue.context, SOURCE).build().add
        self.add.set_scalar_arg_dtypes([None, None, None, np.uint32])


def launch() -> None:
    peer, add = Peer(), clbuf.Module.from_source(context, SOURCE).kernel("add")
    host = np.ones(64, np.float32)
    a, b, c = (clbuf.Buffer(context, host) for _ in range(3))
    arrays = [peer.arrays.to_device(peer.queue, host) for _ in range(3)]
    x, y, z = (array.data for array in arrays)
    queue, their_add = peer.queue, peer.add
    race("launch with three buffers", timed(lambda: add(64, a, b, c, 64), context.finish, 500),
         timed(lambda: their_add(queue, (64,), None, x, y, z, 64), queue.finish, 500), "PyOpenCL", 1)
    require((c.download() == 2).all() and (arrays[2].get() == 2).all())


def frames_of(vertices: int, peer: Peer, add: clbuf.Kernel) -> None:
    host = random.random((vertices, 3), np.float32)
    count = host.size
    items = -(-count // 256) * 256
    points, sums, work = clbuf.Buffer(context, host), clbuf.Buffer(context, host), clbuf.Range(items, group=256)

    def ours() -> object:
        points.assign(host)
        sums.resize(vertices)
        add(work, points, points, sums, count)
        return sums.download()

    def theirs() -> object:
        given = peer.arrays.to_device(peer.queue, host, allocator=peer.pool)
        found = peer.arrays.empty_like(given)
        peer.add(peer.queue, (items,), (256,), given.data, given.data, found.data, count)
        return found.get()

    require((ours() == 2 * host).all() and (theirs() == 2 * host).all())
    race(f"frame of {vertices} vertices", timed(ours, context.finish, 10), timed(theirs, peer.queue.finish, 10),
         "PyOpenCL", 2 if vertices <= 10**4 else 1)


def frames() -> None:
    peer, add = Peer(), clbuf.Module.from_source(context, SOURCE).kernel("add")
    for power in range(3, 7):
        frames_of(10**power, peer, add)


class Large:
    """2^24 random numbers, and the calls that python_calls.cpp makes too."""

    def __init__(self) -> None:
        self.host = host = random.integers(0, 2**32, 2**24, np.uint32)
        values, results = clbuf.Buffer(context, host), clbuf.Buffer(context, host)

        def sort() -> None:
            results.assign(values)
            clbuf.sort(results)

        self.results = results
        self.calls: dict[str, Callable[[], object]] = {
            "upload": lambda: values.upload(host),
            "download": lambda: values.download(host),
            "sort": sort,
            "scan": lambda: clbuf.inclusive_scan(values, results),
            "reduce": lambda: clbuf.reduce(values),
        }


def primitives() -> None:
    from pyopencl.algorithm import RadixSort
    from pyopencl.scan import InclusiveScanKernel

    peer, large = Peer(), Large()
    values = peer.arrays.to_device(peer.queue, large.host, allocator=peer.pool)
    sums = peer.arrays.empty_like(values)
    radix_sort = RadixSort(peer.queue.context, "uint* keys", key_expr="keys[i]", sort_arg_names=["keys"])
    scan = InclusiveScanKernel(peer.queue.context, np.uint32, "a + b", "0")
    kept = {}

    def sort() -> None:
        kept["sorted"] = radix_sort(values, queue=peer.queue, allocator=peer.pool)[0][0]

    def race_of(name: str, theirs: Callable[[], object], target: float) -> None:
        race(f"{name} of 2^24", timed(large.calls[name], context.finish), timed(theirs, peer.queue.finish), "PyOpenCL",
             target)

    race_of("sort", sort, 3)
    require(np.array_equal(large.results, kept["sorted"].get()))
    race_of("scan", lambda: scan(values, sums, queue=peer.queue, allocator=peer.pool), 1.5)
    require(np.array_equal(large.results, sums.get()))
    race_of("reduce", lambda: peer.arrays.sum(values).get(), 1.3)
    require(large.calls["reduce"]() == peer.arrays.sum(values).get())


def wave(height: float, side: int = 500) -> clbuf.mesh.Mesh:
    x, y = np.indices((side, side)).reshape(2, -1) / side
    corner = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    triangles = corner + np.array([0, side, 1, 1, side, side + 1])
    return clbuf.mesh.Mesh(np.c_[x, y, height * np.sin(9 * x) * np.cos(7 * y)], triangles.reshape(-1, 3))


def beside_cpp(program: str) -> None:
    a, b = wave(0.1), wave(0.102)
    calls = Large().calls | {"compare": lambda: clbuf.mesh.compare(context, a, b, signed=True)}
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, "a.ply"), Path(folder, "b.ply")]
        for file, shape in zip(files, (a, b)):
            clbuf.mesh.write_mesh(file, shape)
        with subprocess.Popen([program, *files], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as cpp:
            for name, call in calls.items():

                def theirs(name: str = name) -> float:
                    assert cpp.stdin and cpp.stdout
                    print(name, file=cpp.stdin, flush=True)
                    return float(cpp.stdout.readline())

                race(name, timed(call, context.finish), theirs, "C++", 0.95, 2)


if __name__ == "__main__":
    print(context)
    suites = {"launch": launch, "frames": frames, "primitives": primitives}
    for word in sys.argv[1:] or suites:
        suites[word]() if word in suites else beside_cpp(word)
