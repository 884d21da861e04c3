import gc
import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from clbuf import ArgumentError, Buffer, Context, mesh
from clbuf.mesh import DeviceMesh, Mesh
from numpy.typing import NDArray

FAR = np.array([5e6, -3e6, 1e3])


def sheet(side: int = 24) -> Mesh:
    """A wavy patch that mirrors in x = 0 alone."""
    x, y = np.mgrid[-1:1:side * 1j, -1:1:side * 1j].reshape(2, -1)
    corner = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    z = 0.2 * np.cos(4 * x) * np.exp(y) + 0.2 * np.sin(3 * y + 1)
    return Mesh(np.c_[x, y, z], (corner + [0, side, 1, 1, side, side + 1]).reshape(-1, 3))


def tetrahedron(size: float = 1) -> Mesh:
    return Mesh(FAR + size * np.eye(4, 3, -1), [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)])


def turn(degrees: float) -> NDArray[np.float64]:
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[c, -s, 0, 1], [s, c, 0, 2], [0, 0, 1, 3], [0, 0, 0, 1]])


def test_files(tmp_path: Path) -> None:
    solid = tetrahedron()
    mesh.write_mesh(tmp_path / "é.ply", solid, values={"number": range(4)}, colours=np.zeros((4, 3), int))
    read = pickle.loads(pickle.dumps(mesh.read_mesh(tmp_path / "é.ply")))
    assert np.array_equal(read.vertices, solid.vertices) and np.array_equal(read.triangles, solid.triangles)
    assert np.array_equal(read.bounds, [FAR, FAR + 1]) and read.area == pytest.approx(1.5 + 0.75**0.5)
    assert len(read.cropped(FAR, FAR + (1, 1, 0)).triangles) == 1 and not read.vertices.flags.writeable
    mesh.write_transform(tmp_path / "turn.txt", turn(30))
    assert np.allclose(mesh.read_transform(tmp_path / "turn.txt"), np.loadtxt(tmp_path / "turn.txt"))
    with pytest.raises(ArgumentError, match="missing.obj"):
        mesh.read_mesh(bytes(tmp_path) + b"/\xffmissing.obj")
    with pytest.raises(FileNotFoundError):
        mesh.write_mesh(tmp_path / "no/folder.ply", solid)
    with pytest.raises(ArgumentError, match="short"):
        mesh.write_mesh(tmp_path / "a.ply", solid, values={"short": [1.0]})


@pytest.mark.parametrize(("triangles", "cause"), [
    ([(0, 1, 3)], "3"), ([(0, 1, -1)], "-1"), ([(0, 1, 2**32)], "4294967296"),
    ([(0.0, 1, 2)], "float64"), ([0, 1, 2], "shape"),
])
def test_wrong_triangles(triangles: Any, cause: str) -> None:
    with pytest.raises(ArgumentError, match=cause):
        Mesh(np.eye(3), triangles)


def test_queries_keep_the_detail_of_a_far_mesh(context: Context) -> None:
    solid = DeviceMesh(context, tetrahedron())
    points = FAR + [(0.1, 0.2, 0.3), (-0.01, 0.2, 0.3)]
    assert solid.distances(points, signed=True)["distance"] == pytest.approx([-0.1, 0.01], rel=1e-4)
    on_device = solid.bvh.closest_points(Buffer(context, points - solid.origin, "f4"))
    assert on_device.download()["distance"] == pytest.approx([0.1, 0.01], rel=1e-4)
    assert list(solid.bvh.cast_rays(points, [(-1, 0, 0)] * 2)["triangle"]) == [2, mesh.MISS]
    hits, offsets = solid.bvh.cast_rays_all(points, [(1, 0, 0)] * 2)
    assert list(offsets) == [0, 1, 3] and list(hits["triangle"]) == [3, 2, 3]
    assert solid.boundary_edges == 0 and solid.edges.shape == (6, 2)
    normals = solid.vertex_normals
    solid.update_positions(tetrahedron(2).vertices)
    assert solid.area == pytest.approx(tetrahedron(2).area) and np.array_equal(solid.download().bounds[1], FAR + 2)
    with pytest.raises(ArgumentError, match="released"):
        normals.download()
    with pytest.raises(ArgumentError, match="N x 3 float32"):
        solid.bvh.closest_points(Buffer(context, points))


def test_repairs(context: Context) -> None:
    solid = tetrahedron()
    soup = Mesh(solid.vertices[solid.triangles].reshape(-1, 3), np.arange(12).reshape(4, 3))
    assert len(mesh.welded(context, soup).vertices) == 4
    inside_out = Mesh(solid.vertices, solid.triangles[:, ::-1])
    assert np.linalg.det(solid.vertices[mesh.oriented(context, inside_out).triangles[3]] - FAR) > 0
    assert mesh.hausdorff(context, solid, tetrahedron(3)).distance == pytest.approx(2, rel=1e-3)


def test_clouds(context: Context) -> None:
    points = np.random.default_rng(1).random((50, 3), np.float32)
    tree, gaps = mesh.Bvh(Buffer(context, points)), np.linalg.norm(points[:, None] - points, axis=2)
    assert np.array_equal(tree.nearest_points(points, 3)["index"], gaps.argsort()[:, :3])
    assert np.array_equal(np.diff(tree.points_within(points, 0.3)[1]), (gaps <= 0.3).sum(1))
    assert np.allclose(abs(mesh.estimate_normals(context, Mesh(points * (1, 1, 0)), oriented=False)), (0, 0, 1))


def test_a_comparison_and_its_arrays(context: Context) -> None:
    shares: list[float] = []
    result = mesh.compare(context, tetrahedron(2), tetrahedron(), signed=True, tolerance=0.5, progress=shares.append)
    assert result.hausdorff == pytest.approx(1, rel=1e-3) and result.verdict() == "too_little_within"
    assert shares == sorted(shares) and shares[-1] == 1
    copy = pickle.loads(pickle.dumps(result))
    with pytest.raises(ArgumentError, match="pickled"):
        copy.heat_map()
    assert result.a_to_b
    distances = result.a_to_b.distances
    del result
    gc.collect()
    assert distances == pytest.approx([0, 1, 1, 1], abs=1e-6) and np.array_equal(distances, copy.a_to_b.distances)


def test_a_heat_map_of_a_scan_with_a_gap(context: Context) -> None:
    vertices = sheet().vertices.copy()
    vertices[100] = np.nan
    scan = Mesh(vertices, sheet().triangles)
    assert mesh.heat_map(context, scan, vertices[:, 2], title="höhe")._repr_png_().startswith(b"\x89PNG")
    with pytest.raises(ArgumentError, match="2 values for 576 vertices"):
        mesh.heat_map(context, scan, [1, 2])


def test_alignment(context: Context) -> None:
    fixed = sheet()
    moving = fixed.transformed(turn(100))
    alignment = mesh.align(context, moving, DeviceMesh(context, fixed), samples=1024)
    assert alignment.converged and np.allclose(alignment.transform @ turn(100), np.eye(4), atol=1e-3)
    polished = mesh.polish(context, moving, fixed, start=np.linalg.inv(turn(101)), samples=1024)
    assert np.allclose(polished, alignment.transform, atol=1e-3)
    assert np.allclose(mesh.fit_landmarks(fixed.vertices, moving.vertices), turn(100))


def test_studies(context: Context, tmp_path: Path) -> None:
    low = sheet()
    high = Mesh(low.vertices + (0, 0, 0.02), low.triangles)
    batch = mesh.compare_batch(context, [low, tmp_path / "missing.ply", high])
    assert [bool(error) for error in batch.errors] == [False, True, False] and np.isnan(batch.all["mean"][0, 1])
    assert 0.01 < batch.surface["mean"][0, 2] <= batch.all["max"][0, 2] < 0.0201
    average = mesh.average(context, low, [low, high], align=False)
    assert np.median(average.mesh.vertices[:, 2] - low.vertices[:, 2]) == pytest.approx(0.01, rel=0.4)
    assert np.allclose(mesh.symmetry(context, low).best.normal, (1, 0, 0), atol=1e-2)
    x, y, _ = low.vertices.T
    dome = mesh.curvature(context, Mesh(np.c_[x, y, np.sqrt(16 - x * x - y * y)], low.triangles))
    assert np.nanmedian(dome.gaussian) == pytest.approx(1 / 16, rel=0.05) and dome.direction1.shape == (576, 3)
