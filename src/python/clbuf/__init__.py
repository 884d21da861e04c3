"""Pooled OpenCL buffers, checked kernel launches and parallel primitives. Meshes are in `clbuf.mesh`."""

import importlib
import logging

from .arguments import Local, Range, Sampler, append_to, may_overlap, only_read, with_offset
from .loans import Loan, Mapping
from .results import Device


class Error(Exception):
    """The base of every exception that clbuf raises."""


class ArgumentError(Error, ValueError):
    """A call or its input was wrong. Nothing has changed."""


class BuildError(Error):
    """OpenCL C did not compile. The message holds the compiler's diagnostics."""


class OutOfMemory(Error, MemoryError):
    """A request did not fit, even after the pool had given idle memory back. Nothing has changed."""


class OutOfBounds(Error):
    """Guard mode found a write outside a buffer or view, or to a const one."""


class DriverError(Error):
    """An OpenCL call failed with the error `code`."""

    def __init__(self, message: str, code: int = 0) -> None:
        super().__init__(message)
        self.code = code


logging.getLogger("clbuf").addHandler(logging.NullHandler())

# The extension module adds its classes and functions to this package, and to `clbuf.mesh`.
importlib.import_module("._native", __name__)
