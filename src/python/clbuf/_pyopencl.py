"""All that touches PyOpenCL, which is there whenever a caller has passed one of its objects."""

import sys
from typing import Any


def address_of(given: Any, type_name: str) -> int | None:
    """Gives the OpenCL handle of an object of PyOpenCL's class of that name, and None for anything else."""
    pyopencl = sys.modules.get("pyopencl")
    return given.int_ptr if pyopencl and isinstance(given, getattr(pyopencl, type_name)) else None


def buffer_at(address: int) -> Any:
    return sys.modules["pyopencl"].Buffer.from_int_ptr(address)


def copy_of(queue: Any, address: int) -> Any:
    pyopencl = sys.modules["pyopencl"]
    original = buffer_at(address)
    copy = pyopencl.Buffer(queue.context, pyopencl.mem_flags.READ_WRITE, original.size)
    pyopencl.enqueue_copy(queue, copy, original)
    return copy


def copy_back(queue: Any, copy: Any, address: int) -> None:
    sys.modules["pyopencl"].enqueue_copy(queue, buffer_at(address), copy)
