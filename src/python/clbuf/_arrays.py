"""Conversions of arrays, which keep every value or say why they cannot."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

import clbuf

if TYPE_CHECKING:
    from numpy.typing import NDArray


def device_dtype(given: Any) -> np.dtype[Any]:
    """Gives a dtype that a device can hold, in the host's byte order."""
    try:
        dtype: np.dtype[Any] = np.dtype(given)
    except TypeError as error:
        raise clbuf.ArgumentError(str(error)) from None
    is_number = dtype.kind in "biufc" and dtype.char not in "gG"
    if given is None or not (is_number or dtype.names) or dtype.hasobject or dtype.itemsize == 0:
        raise clbuf.ArgumentError(f"a device holds numbers or records of them, and not the dtype {given}")
    return dtype if dtype.isnative and not dtype.names else dtype.newbyteorder("=")


def _is_written_out(given: Any) -> bool:
    """Whether it is made of Python's own numbers, which have no width to keep."""
    while isinstance(given, (list, tuple)) and given:
        given = given[0]
    return isinstance(given, (int, float, complex, list, tuple))


def _cast(array: NDArray[Any], name: str, dtype: np.dtype[Any], may_round: bool) -> NDArray[Any]:
    source, target = array.dtype.kind, dtype.kind
    if array.size == 0:
        return np.empty(array.shape, dtype)
    if device_dtype(array.dtype) == dtype:
        return array.astype(dtype, order="C")
    are_floats = source + target in ("ff", "fc", "cc")
    if not (are_floats and (may_round or np.can_cast(array.dtype, dtype)) or source in "biu" and target in "biufc"):
        raise clbuf.ArgumentError(
            f"{name} holds {array.dtype}, which {dtype} cannot keep. If that is meant, convert it with astype()")
    with np.errstate(all="ignore"):
        cast = array.astype(dtype, order="C")
        if are_floats:
            is_changed = np.isinf(cast) & np.isfinite(array)
        else:
            # The way back wraps a change of sign away, and a comparison of two types may round.
            is_changed = (cast.real.astype(array.dtype) != array) | (cast != array)
    if is_changed.any():
        raise clbuf.ArgumentError(f"{name} holds {array[is_changed].flat[0]}, which does not fit in {dtype}")
    return cast


def convert(given: Any, name: str, dtype: np.dtype[Any] | None, may_round: bool) -> NDArray[Any]:
    """Gives a contiguous, aligned array of this type, or of its own. Floats are rounded only if `may_round`."""
    if hasattr(given, "mask") and np.ma.is_masked(given):
        raise clbuf.ArgumentError(f"{name} has masked values. Say what they are with filled()")
    try:
        array = np.asarray(given)
    except (TypeError, ValueError, OverflowError) as error:
        raise clbuf.ArgumentError(f"{name} is no array: {error}") from None
    if array.dtype.kind not in "biufcV":
        raise clbuf.ArgumentError(f"{name} must hold numbers of at most 64 bits, and not {array.dtype.name}")
    if dtype is None:
        dtype = device_dtype(array.dtype)
    if array.dtype != dtype:
        return _cast(array, name, dtype, may_round or _is_written_out(given))
    return array if array.flags.c_contiguous and array.flags.aligned else array.copy(order="C")


def checked_destination(out: Any, dtype: np.dtype[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    if not isinstance(out, np.ndarray):
        fault = f"is a {type(out).__name__}, and not an array"
    elif out.dtype != dtype:
        fault = f"holds {out.dtype}, and not {dtype}"
    elif out.shape != shape:
        fault = f"has the shape {out.shape}, and not {shape}"
    elif not out.flags.writeable:
        fault = "is read-only"
    elif not out.flags.c_contiguous:
        fault = "is strided, and not contiguous"
    else:
        return out
    raise clbuf.ArgumentError(f"out {fault}")


def triples(given: Any, name: str, dtype: str) -> NDArray[Any]:
    """Converts to N x 3."""
    array = convert(given, name, np.dtype(dtype), False)
    if array.shape == (0,):
        return array.reshape(0, 3)
    if array.shape[1:] != (3,):
        raise clbuf.ArgumentError(f"{name} must have the shape (N, 3), and not {array.shape}")
    return array


def columns(given: Any) -> dict[str, NDArray[Any]]:
    """Converts a dict of values to flat arrays of float32 or float64."""
    if given is not None and not hasattr(given, "items"):
        raise clbuf.ArgumentError("values must be a dict of names and arrays")
    converted = {}
    for name, values in () if given is None else given.items():
        is_single = getattr(values, "dtype", None) == np.float32
        converted[name] = convert(values, f"the column {name!r}", np.dtype("f4" if is_single else "f8"), False)
        if converted[name].ndim != 1:
            raise clbuf.ArgumentError(f"the column {name!r} must have one number for each vertex")
    return converted


def box_of(region: Any, shape: tuple[int, ...]) -> tuple[list[int], list[int]]:
    """Gives the starts and the lengths of a slice for each axis. Axes that are left out are taken whole."""
    slices = region if isinstance(region, tuple) else (region,)
    if len(slices) > len(shape) or not all(isinstance(part, slice) and part.step in (None, 1) for part in slices):
        raise clbuf.ArgumentError(f"a region must be up to {len(shape)} slices with no step, and not {region!r}")
    runs = [range(length)[slices[axis] if axis < len(slices) else slice(None)] for axis, length in enumerate(shape)]
    return [run.start for run in runs], [len(run) for run in runs]
