#!/usr/bin/env python3
"""Times the studies as whole commands, on deformed copies of the test skull in random poses. It needs NumPy and Linux.

Usage: CLBUF_TEST_MESHES=FOLDER tools/bench/studies.py BUILD COUNT [batch] [average] [symmetry] [mpi] [coarse]
With `coarse`, the scans are of the coarse skull, and a batch goes by vertices.
"""

import csv
import json
import multiprocessing
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

AMPLITUDE = 0.005  # of the diagonal
CORES = sorted(os.sched_getaffinity(0))
IS_COARSE = "coarse" in sys.argv[3:]
SKULL = Path(os.environ["CLBUF_TEST_MESHES"]).resolve() / ("skull_lowres.obj" if IS_COARSE else "skull.obj")
LINES = SKULL.read_text(encoding="ascii").splitlines(keepends=True)
VERTICES = np.array([line.split()[1:4] for line in LINES if line.startswith("v ")], dtype=float)
FACES = "".join(line for line in LINES if line.startswith("f "))
DIAGONAL = float(np.linalg.norm(np.ptp(VERTICES, axis=0)))


def write_scan(number: int, path: str) -> None:
    chance = np.random.default_rng(number)
    waves = np.sin(20 * np.roll(VERTICES, -1, axis=1) / DIAGONAL + chance.uniform(0, 2 * np.pi, 3))
    rotation = np.linalg.qr(chance.normal(size=(3, 3)))[0]
    rotation *= np.linalg.det(rotation)
    points = (VERTICES + AMPLITUDE * DIAGONAL * waves) @ rotation + DIAGONAL * chance.normal(size=3)
    Path(path).write_text("v %.6f %.6f %.6f\n" * len(points) % tuple(points.ravel()) + FACES, encoding="ascii")


def output_of(words: list[str]) -> str:
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def timed(work: str, words: list[str], repeats: int, target: float | None = None) -> float:
    """Reports the median time of the whole process and its peak memory, and returns the time."""
    times, peak = [], 0
    for _ in range(repeats):
        start = time.perf_counter()
        with subprocess.Popen(words, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        require(status == 0, work)
        times.append(time.perf_counter() - start)
        peak = max(peak, usage.ru_maxrss)
    median = statistics.median(times)
    verdict = f" | target {target}: {'met' if median <= target else 'MISSED'}" if target else ""
    print(f"{work:<44}{median:8.2f} s {peak / 1024:7.0f} MiB{verdict}", flush=True)
    return median


def require(is_right: bool, work: str) -> None:
    if not is_right:
        sys.exit(f"wrong result: {work}")


def time_ranks(program: str, scans: list[str], ranks: int) -> float:
    """Each rank gets a quarter of this machine's cores, or one, and the ranks talk through shared memory."""
    share = max(len(CORES) // 4, 1)
    words = ["mpirun", "--bind-to", "none", "--oversubscribe", "--mca", "pml", "ob1", "--mca", "btl", "self,vader",
             "--mca", "oob_tcp_if_include", "lo"]
    for rank in range(ranks):
        own = ",".join(map(str, CORES[share * rank:share * (rank + 1)]))
        words += ["-n", "1", "taskset", "-c", own, program, "batch", *scans, "--align", "--out", f"ranks{ranks}.csv", ":"]
    output_of([word for word in words[:-1] if word not in scans[2:]])  # Other core counts need other builds.
    return timed(f"batch --align, {ranks} x {share} cores", words[:-1], 1)


def run(build: Path, count: int, works: list[str]) -> None:
    clbuf = str(build / "tools/cli/clbuf")
    scans = [f"{number}.obj" for number in range(count)]
    with multiprocessing.Pool(len(CORES)) as pool:
        pool.starmap(write_scan, enumerate(scans))
    pair = json.loads(output_of([clbuf, "compare", scans[1], scans[0], "--align", "--json"]))
    print(pair["device"], f"{count} scans", sep=", ", flush=True)
    has_targets = count == 100 and "NVIDIA H" in pair["device"] and not IS_COARSE
    repeats = 3 if count <= 100 else 1
    for _ in range(2):  # The second process to build a module saves it.
        output_of([clbuf, "batch", *scans[:2], "--align", "--out", "warm.csv"])
        if "average" in works:
            output_of([clbuf, "average", *scans[:2], "--out", "warm.ply"])

    if "batch" in works:
        words = [clbuf, "batch", *scans, "--align", "--by", "vertices" if IS_COARSE else "area", "--out", "m.csv"]
        timed("batch --align", words, repeats, 3 if has_targets else None)
        with open("m.csv", encoding="utf-8") as matrix:
            cell = float(list(csv.reader(matrix))[2][1])
        figures = pair["a_to_b"] if IS_COARSE else pair["a_to_b"]["surface"]
        require(abs(cell / figures["mean"] - 1) < 0.02, "batch")
    if "average" in works:
        timed("average", [clbuf, "average", *scans, "--out", "mean.ply"], repeats, 5 if has_targets else None)
        error = json.loads(output_of([clbuf, "compare", "mean.ply", str(SKULL), "--align", "--json"]))
        share = error["a_to_b"]["surface"]["mean"] / pair["a_to_b"]["surface"]["mean"]
        print(f"  its distance from the skull, as a share of that between two scans: {share:.3f}")
        require(share < 0.5, "average")
    if "symmetry" in works:
        require(json.loads(output_of([clbuf, "symmetry", str(SKULL), "--json"]))["best_fit"]["overlap"] > 0.9, "symmetry")
        timed("symmetry of the skull", [clbuf, "symmetry", str(SKULL)], 3)
    if "mpi" in works:
        ranks = min(len(CORES), 4)
        one, all_ranks = (time_ranks(str(build / "tools/cli/mpi/clbuf-mpi"), scans, n) for n in (1, ranks))
        require(Path("ranks1.csv").read_bytes() == Path(f"ranks{ranks}.csv").read_bytes(), "mpi")
        gain = one / all_ranks
        verdict = f" | target 3.5x: {'met' if gain >= 3.5 else 'MISSED'}" if ranks == 4 else ""
        print(f"  {ranks} ranks over 1: {gain:.2f}x{verdict}")


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    build_folder = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        run(build_folder, int(sys.argv[2]), sys.argv[3:])
