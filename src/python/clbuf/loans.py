"""The `with` blocks of `View.map()` and `View.borrow()`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from . import _pyopencl

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Mapping:
    """A buffer's elements as `array`. The buffer is locked until `unmap()`, or until this and the array are gone."""

    def __init__(self, array: NDArray[Any], end: Callable[[], None]) -> None:
        self.array = array
        self._end = end

    def unmap(self) -> None:
        """Hands the buffer back. The array turns read-only; it stays valid, but may or may not follow the buffer."""
        self.array.setflags(write=False)
        self._end()

    def __enter__(self) -> NDArray[Any]:
        return self.array

    def __exit__(self, *exception: object) -> None:
        self.unmap()

    def __repr__(self) -> str:
        return f"<clbuf.Mapping of {self.array!r}>"


class Loan:
    """A buffer that is lent to PyOpenCL for a `with` block. An empty view gives None."""

    def __init__(self, queue: Any, address: int, lends_copy: bool, is_writable: bool, end: Callable[[], None]) -> None:
        self._queue = queue
        self._address = address
        self._lends_copy = lends_copy
        self._is_writable = is_writable
        self._end = end
        self._copy: Any = None

    def __enter__(self) -> Any:
        if not self._address:
            return None
        if not self._lends_copy:
            return _pyopencl.buffer_at(self._address)
        if self._copy is None:
            self._copy = _pyopencl.copy_of(self._queue, self._address)
        return self._copy

    def __exit__(self, *exception: object) -> None:
        address, copy = self._address, self._copy
        self._address, self._copy = 0, None
        try:
            if copy is not None and self._is_writable:
                _pyopencl.copy_back(self._queue, copy, address)
        finally:
            self._end()
