"""Reads, queries, compares and aligns triangle meshes and point clouds. The extension module fills this package."""

from .results import HIT, MISS, NEAR_POINT, SURFACE_DISTANCE
