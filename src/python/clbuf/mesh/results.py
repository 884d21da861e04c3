"""What the mesh library returns. All of these can be pickled, and their arrays outlive them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

import clbuf

if TYPE_CHECKING:
    from os import PathLike

    from numpy.typing import NDArray

    from . import Mesh

#: The `triangle` or the `index` of a query that found nothing. Its `distance` is infinite.
MISS = 0xFFFFFFFF
#: The point (1 - u - v) A + u B + v C of a triangle, or the point of a cloud that `triangle` numbers.
HIT = np.dtype([("distance", "f4"), ("triangle", "u4"), ("u", "f4"), ("v", "f4")])
NEAR_POINT = np.dtype([("distance", "f4"), ("index", "u4")])
SURFACE_DISTANCE = np.dtype([("distance", "f4"), ("on_boundary", "u4")])
VERTEX_CURVATURE = np.dtype([("mean", "f4"), ("gaussian", "f4"), ("k1", "f4"), ("k2", "f4"),
                             ("direction1", "f4", 3), ("direction2", "f4", 3)])
BATCH_FIGURES = np.dtype([("count", "u8"), ("mean", "f8"), ("rms", "f8"), ("max", "f8"), ("median", "f8"),
                          ("p95", "f8")])

Verdict = Literal["passed", "too_little_within", "not_aligned", "unproven"]


@dataclass(frozen=True, repr=False)
class Picture:
    """A PNG, which shows itself in a notebook."""

    png: bytes

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the PNG to a file."""
        Path(path).write_bytes(self.png)

    def _repr_png_(self) -> bytes:
        return self.png

    def __repr__(self) -> str:
        return f"<clbuf.mesh.Picture of {len(self.png)} bytes>"


@dataclass(frozen=True)
class WriteLosses:
    """What an STL could not keep: the largest change to a coordinate, and the vertices that no triangle uses."""

    rounding: float
    unused_vertices: int


@dataclass(frozen=True)
class Statistics:
    """The figures of a set of distances. All but `signed_mean` are of their magnitudes."""

    count: int
    mean: float
    rms: float
    standard_deviation: float
    min: float
    median: float
    p75: float
    p95: float
    max: float
    signed_mean: float


@dataclass(frozen=True)
class SurfaceDeviation:
    """The figures by area, over all of the faces and over those that have a counterpart."""

    all: Statistics
    overlap: Statistics
    area: float
    overlap_area: float


@dataclass(frozen=True, eq=False)
class Extreme:
    """A distance, and the point that has it, in B's coordinates."""

    distance: float
    position: NDArray[np.float64]


@dataclass(frozen=True)
class ToleranceCheck:
    """The shares that lie within the tolerance, by area or else of the points, and the extremes."""

    within: float
    within_overlap: float | None
    is_all_within: bool
    lowest: Extreme | None
    highest: Extreme | None


@dataclass(frozen=True, eq=False, repr=False)
class Deviation:
    """From one mesh to the other. `all` and `overlap` are over the vertices; a point cloud has no `surface`.

    A vertex's distance is NaN if it is missing or unused, and infinite if it is left out. `on_boundary` marks the
    vertices outside the overlap.
    """

    distances: NDArray[np.float32]
    on_boundary: NDArray[np.bool_]
    all: Statistics
    overlap: Statistics
    surface: SurfaceDeviation | None
    is_signed: bool
    left_out_vertices: int
    left_out_share: float
    tolerance: ToleranceCheck | None

    def __repr__(self) -> str:
        figures, basis = (self.surface.all, "area") if self.surface else (self.all, "points")
        return f"<Deviation by {basis}: mean {figures.mean:.4g}, rms {figures.rms:.4g}, max {figures.max:.4g}>"


@dataclass(frozen=True, eq=False)
class Alignment:
    """A pose, and how well it fits. The 4 x 4 `transform` is the best that was found, whatever the outcome."""

    outcome: Literal["converged", "iteration_limit", "poor_fit", "no_overlap", "ambiguous", "local_minimum", "mirrored"]
    converged: bool
    transform: NDArray[np.float64] = field(repr=False)
    degrees: float
    scale: float
    iterations: int
    inliers: float
    rms: float


@dataclass(frozen=True)
class MeshSummary:
    """What was measured of one mesh."""

    vertices: int
    skipped_vertices: int
    triangles: int
    area: float


@dataclass(frozen=True)
class Hausdorff:
    """The largest distance that was found between two surfaces. The true one is at most `bound`."""

    distance: float
    bound: float


def _is_gone(*arguments: object) -> Any:
    raise clbuf.ArgumentError("a Comparison that was pickled or copied has only its figures")


@dataclass(frozen=True, eq=False)
class Comparison:
    """The distances between two meshes. A direction is None only if it is along normals, and ends on a cloud."""

    hausdorff: float
    hausdorff_bound: float
    a_to_b: Deviation | None
    b_to_a: Deviation | None
    alignment: Alignment | None
    a: MeshSummary
    b: MeshSummary
    _judge: Callable[[float], Verdict] = field(repr=False)
    _paint: Callable[[float | None, str], Picture] = field(repr=False)

    def verdict(self, required_share: float = 1.0) -> Verdict:
        """Says whether this share of A is within the tolerance; or of B, if that alone is a point cloud."""
        return self._judge(required_share)

    def heat_map(self, *, range: float | None = None, title: str = "") -> Picture:
        """Draws the inspected mesh as `clbuf compare --image` does. `range` is the end of the colour scale."""
        return self._paint(range, title)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_judge": _is_gone, "_paint": _is_gone}


@dataclass(frozen=True, eq=False)
class Curvature:
    """How the surface bends at each vertex: by 1 / R on a ball of radius R. NaN marks a vertex that has no fit."""

    radius: float
    mean: NDArray[np.float32] = field(repr=False)
    gaussian: NDArray[np.float32] = field(repr=False)
    k1: NDArray[np.float32] = field(repr=False)
    k2: NDArray[np.float32] = field(repr=False)
    direction1: NDArray[np.float32] = field(repr=False)
    direction2: NDArray[np.float32] = field(repr=False)


@dataclass(frozen=True, eq=False)
class MirrorPlane:
    """The points p with normal . p = offset. `overlap` of the surface has an image, and `matched` of that fits."""

    normal: NDArray[np.float64]
    offset: float
    overlap: float
    matched: float


@dataclass(frozen=True, eq=False)
class Symmetry:
    """A shape's mirror planes, and the distances from its image in the best one."""

    outcome: Literal["one_plane", "several_planes", "no_plane"]
    best: MirrorPlane
    others: list[MirrorPlane]
    tolerance: float
    asymmetry: Deviation


@dataclass(frozen=True, eq=False, repr=False)
class Batch:
    """Matrices of BATCH_FIGURES, so that `surface["mean"][i, j]` is from scan i to scan j. NaN was not measured.

    `all` and `overlap` are over the vertices, and the other two by area.
    """

    errors: list[str | None]
    alignments: list[Alignment | None]
    all: NDArray[np.void]
    overlap: NDArray[np.void]
    surface: NDArray[np.void]
    surface_overlap: NDArray[np.void]

    def __repr__(self) -> str:
        return f"<Batch of {len(self.errors)} scans, with {sum(map(bool, self.errors))} errors>"


@dataclass(frozen=True)
class AveragedScan:
    """What became of one scan. Its alignment's transform takes it onto the average, and `size` is its diagonal."""

    is_used: bool
    error: str | None
    alignment: Alignment | None
    median_distance: float
    size: float


@dataclass(frozen=True, eq=False)
class Average:
    """An average shape. Each vertex has a count of the scans behind it, and their standard deviation."""

    mesh: Mesh
    counts: NDArray[np.uint32] = field(repr=False)
    spread: NDArray[np.float32] = field(repr=False)
    scans: list[AveragedScan] = field(repr=False)
    rounds: int
    has_settled: bool
