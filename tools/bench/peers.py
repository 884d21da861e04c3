#!/usr/bin/env python3
"""Times the Python peers of the whole-job benchmark. Prints the median seconds, then a figure that checks the result.

Usage: peers.py signed A B     Open3D: both files to signed distances, both ways; the figure is A's mean magnitude
       peers.py inside MESH N  libigl: N points in the mesh's box; the figure is the share that is inside
"""

import statistics
import sys
import time
from collections.abc import Callable

import numpy as np


def timed(job: Callable[[], float]) -> str:
    figure = job()
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        job()
        seconds.append(time.perf_counter() - start)
    return f"{statistics.median(seconds)} {figure}"


def signed_means(first: str, second: str) -> float:
    import open3d

    meshes = [open3d.t.io.read_triangle_mesh(name) for name in (first, second)]
    means = []
    for source, target in (meshes, meshes[::-1]):
        scene = open3d.t.geometry.RaycastingScene()
        scene.add_triangles(target)
        means.append(float(np.abs(scene.compute_signed_distance(source.vertex.positions).numpy()).mean()))
    return means[0]


def time_inside(name: str, count: int) -> str:
    import igl

    vertices, triangles = igl.read_triangle_mesh(name)
    points = np.random.default_rng(1).uniform(vertices.min(axis=0), vertices.max(axis=0), (count, 3))
    return timed(lambda: float((igl.fast_winding_number(vertices, triangles, points) > 0.5).mean()))


match sys.argv[1:]:
    case ["signed", a, b]:
        print(timed(lambda: signed_means(a, b)))
    case ["inside", mesh, points]:
        print(time_inside(mesh, int(points)))
    case _:
        sys.exit(__doc__)
