"""A launch's range, and the kernel arguments that are neither buffers nor numbers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

    from . import Buffer, View


@dataclass(frozen=True)
class Range:
    """Work-items in one to three dimensions. `rounded_up` fills the last groups, for a kernel that checks bounds."""

    size: int | Sequence[int]
    _: KW_ONLY
    group: int | Sequence[int] | None = None
    offset: int | Sequence[int] | None = None
    rounded_up: bool = False


@dataclass(frozen=True)
class Local:
    """Local memory, for a `local T*` parameter. `Local((64, 4), "float32")` is 64 of `float4`."""

    shape: int | Sequence[int]
    dtype: DTypeLike = "float32"


@dataclass(frozen=True)
class Sampler:
    """The argument for a `sampler_t` parameter. Unless it is `normalized`, coordinates count pixels."""

    filter: Literal["nearest", "linear"] = "nearest"
    addressing: Literal["edge", "border", "repeat", "mirror", "none"] = "edge"
    normalized: bool = False


@dataclass(frozen=True)
class Passed:
    """A view, and how to pass it."""

    view: View
    with_offset: bool = False
    assurance: Literal["none", "only_read", "may_overlap"] = "none"


@dataclass(frozen=True)
class AppendTarget:
    """A buffer that a kernel appends to."""

    buffer: Buffer


def _passed(view: View | Passed) -> Passed:
    return view if isinstance(view, Passed) else Passed(view)


def with_offset(view: View | Passed) -> Passed:
    """Binds to `global T* base, ulong offset`, so that a view at any alignment needs no copy."""
    return replace(_passed(view), with_offset=True)


def only_read(view: View | Passed) -> Passed:
    """Says that the kernel only reads this view, although its parameter is not const."""
    return replace(_passed(view), assurance="only_read")


def may_overlap(view: View | Passed) -> Passed:
    """Says that the kernel means to write bytes that another argument shares."""
    return replace(_passed(view), assurance="may_overlap")


def append_to(buffer: Buffer) -> AppendTarget:
    """Binds to the parameters of `APPEND_BUFFER`. The launch then waits, and runs again if the buffer had to grow."""
    return AppendTarget(buffer)
