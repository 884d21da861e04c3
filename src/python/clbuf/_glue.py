"""Small pieces of Python that the extension module calls."""

from collections.abc import Callable
from typing import Any, NoReturn

import clbuf


def refuse_pickling(self: object) -> NoReturn:
    raise TypeError(
        f"a {type(self).__name__} belongs to this process's OpenCL driver, so it cannot be pickled or copied. Send "
        "arrays, meshes or results instead, and open a Context in each process")


def reporter(progress: Any) -> Callable[[float], object]:
    """Turns a tqdm bar, or a function of the share that is done, into such a function."""
    if hasattr(progress, "update") and hasattr(progress, "n"):
        if not progress.total:
            progress.total = 100
        return lambda share: progress.update(int(share * progress.total) - progress.n)
    if not callable(progress):
        raise clbuf.ArgumentError(f"progress must be a tqdm bar or a function, not {progress!r}")
    function: Callable[[float], object] = progress
    return function
