#!/usr/bin/env python3
"""Times the Python peers of the benchmarks. Prints the median seconds, then a figure that checks the result.

Usage: peers.py signed A B     Open3D: both files to signed distances, both ways; the figure is A's mean magnitude
       peers.py inside MESH N  libigl: N points in the mesh's box; the figure is the share that is inside
       peers.py normals MESH  Open3D: its vertices' normals from 16 neighbours; the figure is the mean size of their z
       peers.py curvature MESH EDGES     libigl, over a ball of that many edges; the figure is the mean's median size
       peers.py write-cloud FILE N       writes N points as the name says, untimed; the figure is a weighted mean
       peers.py read-cloud FILE PEER     Open3D, loadtxt or laspy reads them; the figure is the same mean
       peers.py register (STEM D)...     Open3D aligns STEM-a.ply, of diagonal D, to STEM-b.ply, and writes STEM.txt
"""

import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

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


def time_normals(name: str) -> str:
    import open3d

    points = open3d.io.read_triangle_mesh(name).vertices
    cloud = open3d.geometry.PointCloud(points)

    def estimate() -> float:
        cloud.estimate_normals(open3d.geometry.KDTreeSearchParamKNN(16))
        return float(np.abs(np.asarray(cloud.normals)[:, 2]).mean())

    return timed(estimate)


def time_curvature(name: str, edges: int) -> str:
    import igl

    vertices, triangles = igl.read_triangle_mesh(name)

    def measure() -> float:
        k1, k2 = igl.principal_curvature(vertices, triangles, edges, False)[2:4]
        return float(np.median(np.abs(k1 + k2) / 2))

    return timed(measure)


def write_cloud(path: Path, count: int) -> str:
    points = np.round(np.random.default_rng(1).uniform(-500, 500, (count, 3)), 3)
    if path.suffix == ".pcd":
        import open3d

        cloud = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(points))
        open3d.io.write_point_cloud(str(path), cloud, write_ascii=path.stem == "ascii", compressed=path.stem == "compressed")
    elif path.suffix == ".las":
        import laspy

        las = laspy.create(point_format=6, file_version="1.4")
        las.header.scales = [0.001] * 3
        las.x, las.y, las.z = points.T
        las.write(path)
    else:
        np.savetxt(path, points, fmt="%.6f", delimiter="," if path.suffix == ".csv" else " ")
    return f"0 {points.mean(axis=0) @ [1, 2, 3]}"


def time_reading_cloud(name: str, peer: str) -> str:
    clouds = []

    def read() -> float:
        if peer == "Open3D":
            import open3d

            clouds.append(open3d.io.read_point_cloud(name).points)
        elif peer == "laspy":
            import laspy

            clouds.append(laspy.read(name).xyz)
        else:
            clouds.append(np.loadtxt(name, delimiter="," if name.endswith(".csv") else None))
        return 0

    seconds = timed(read).split()[0]
    return f"{seconds} {np.asarray(clouds[0]).mean(axis=0) @ [1, 2, 3]}"


def register(stem: str, diagonal: float) -> float:
    """FPFH, RANSAC and point-to-plane ICP, as in Open3D's tutorial. Gives the seconds, without the reading."""
    import open3d

    registration = open3d.pipelines.registration
    open3d.utility.set_verbosity_level(open3d.utility.VerbosityLevel.Error)
    meshes = [open3d.io.read_triangle_mesh(f"{stem}-{side}.ply") for side in "ab"]
    start = time.perf_counter()
    voxel = diagonal / 60
    # Samples carry the faces' normals, and cover a CAD part whose vertices do not.
    dense = [mesh.sample_points_uniformly(20000, use_triangle_normal=True) for mesh in meshes]
    coarse = [cloud.voxel_down_sample(voxel) for cloud in dense]
    for cloud in coarse:
        cloud.estimate_normals(open3d.geometry.KDTreeSearchParamHybrid(2 * voxel, 30))
    around = open3d.geometry.KDTreeSearchParamHybrid(5 * voxel, 100)
    features = [registration.compute_fpfh_feature(cloud, around) for cloud in coarse]
    checkers = [
        registration.CorrespondenceCheckerBasedOnEdgeLength(0.9),
        registration.CorrespondenceCheckerBasedOnDistance(1.5 * voxel),
    ]
    rough = registration.registration_ransac_based_on_feature_matching(
        *coarse, *features, True, 1.5 * voxel, ransac_n=3, checkers=checkers
    )
    fine = registration.registration_icp(
        *dense, 0.4 * voxel, rough.transformation, registration.TransformationEstimationPointToPlane()
    )
    seconds = time.perf_counter() - start
    np.savetxt(f"{stem}.txt", fine.transformation)
    return seconds


match sys.argv[1:]:
    case ["signed", a, b]:
        print(timed(lambda: signed_means(a, b)))
    case ["inside", mesh, points]:
        print(time_inside(mesh, int(points)))
    case ["normals", mesh]:
        print(time_normals(mesh))
    case ["curvature", mesh, edges]:
        print(time_curvature(mesh, int(edges)))
    case ["write-cloud", file, points]:
        print(write_cloud(Path(file), int(points)))
    case ["read-cloud", file, reader]:
        print(time_reading_cloud(file, reader))
    case ["register", *trials]:
        print(statistics.median(register(stem, float(size)) for stem, size in zip(trials[::2], trials[1::2])), 0)
    case _:
        sys.exit(__doc__)
