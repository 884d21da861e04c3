from pathlib import Path
from typing import Any

import clbuf
import numpy as np
import pytest
from clbuf import ArgumentError, Buffer, Context, Module, Range

PAIR = np.array((100, 0.5), "i4,f4")[()]
ROWS = np.arange(6, dtype=np.float32).reshape(2, 3)


def arguments_of_kinds(context: Context) -> dict[str, Any]:
    return {"out": Buffer.zeros(context, 4), "base": clbuf.with_offset(Buffer(context, [0, 1000], "f4")[1:]),
            "optional": None, "small": np.int64(10), "lanes": (0, 0, 0, 0.25), "pair": PAIR, "scratch": clbuf.Local(1)}


def test_every_kind_of_argument(context: Context, module: Module) -> None:
    kinds = module.kernel("kinds")
    arguments = arguments_of_kinds(context)
    kinds(Range(1, group=1), *arguments.values())
    kinds(Range(2, group=1, offset=2), **dict(reversed(arguments.items())))
    assert list(arguments["out"]) == [1110.75, 0, 1110.75, 1110.75]
    assert kinds.info().parameters[4].declaration == "uchar small" and "uchar small" in repr(kinds)
    with pytest.raises(clbuf.OutOfBounds, match="out"):
        kinds.guarded()(Range(3, group=1, offset=2), **arguments)


@pytest.mark.parametrize(("change", "cause"), [
    ({"small": 256}, "256 does not fit"), ({"small": 1.0}, "does not convert"), ({"small": 2**64}, "64 bits"),
    ({"small": "1"}, "numbers"), ({"small": object()}, "numbers"), ({"out": np.zeros(4, "f4")}, "takes a buffer"),
    ({"lanes": (1, 2)}, "float4"), ({"lanes": ()}, "empty"), ({"pair": 1.5j}, "Pair"), ({"extra": 1}, "'extra'"),
])
def test_wrong_arguments(context: Context, module: Module, change: dict[str, Any], cause: str) -> None:
    with pytest.raises(ArgumentError, match=cause):
        module.kernel("kinds")(1, **arguments_of_kinds(context) | change)


def test_wrong_launches(context: Context, module: Module) -> None:
    kinds: Any = module.kernel("kinds")
    out = Buffer.zeros(context, 4)
    wrong = [((), "range"), ((out,), "range"), ((-1,), "range"), (((1, 1, 1, 1),), "three"), ((1, out), "takes 8")]
    for arguments, cause in wrong:
        with pytest.raises(ArgumentError, match=cause):
            kinds(*arguments)
    with pytest.raises(ArgumentError, match="nothing for 'base'"):
        kinds(1, out=out)


def test_appending(context: Context, module: Module) -> None:
    odd = Buffer.empty(context, 0, "uint32")
    module.kernel("keep_odd")(Range(100, group=1), clbuf.append_to(odd))
    assert sorted(odd) == list(range(1, 100, 2))


def test_reload_and_images(context: Context, tmp_path: Path) -> None:
    source = tmp_path / "read.cl"
    source.write_text("kernel void first() {}")
    module = Module.load(context, source, defines={"X": 1.0}, sources={"y.h": "#define Y 0.5f"})
    source.write_text("kernel void broken() { x; }")
    with pytest.raises(clbuf.BuildError, match=r"read\.cl:1"):
        module.reload_if_changed()
    source.write_text("""#include "y.h"
        kernel void look(read_only image2d_t image, sampler_t sampler, global float* out) {
            *out = read_imagef(image, sampler, (float2)(X, Y)).x;
        }""")
    assert module.reload_if_changed() and module.kernel_names == ["look"]
    out = Buffer.zeros(context, 1)
    module.kernel("look")(1, clbuf.Image(context, [[2, 4]], "r float32"), clbuf.Sampler("linear"), out)
    assert out[0] == 3


def test_primitives_agree_with_numpy(context: Context) -> None:
    host = np.random.default_rng(1).integers(0, 50, 1000, np.uint32)
    values, order = Buffer(context, host), Buffer(context, np.arange(1000), "uint32")
    assert clbuf.reduce(values) == clbuf.reduce_into(values)[0] == host.sum()
    assert clbuf.max_element(values) == (host.max(), host.argmax())
    assert np.array_equal(clbuf.reduce_components(values.reinterpret("u4", 2)), host.reshape(-1, 2).sum(0))
    assert list(clbuf.bounds(values)) == [host.min(), host.max()]
    assert np.array_equal(clbuf.select_ranks(values, [3, 500]), np.sort(host)[[3, 500]])
    assert np.array_equal(clbuf.exclusive_scan(values), host.cumsum() - host)
    assert np.array_equal(clbuf.histogram(values, 50, (0, 49)), np.bincount(host))
    assert np.array_equal(clbuf.compact(values, values, Buffer.zeros(context, 1000, "u4")[:]), host[host != 0])
    keys = Buffer(context, host)
    clbuf.sort(keys, order)
    assert np.array_equal(order, host.argsort(kind="stable")) and np.array_equal(clbuf.gather(values, order), keys)
    assert np.array_equal(clbuf.unique(keys), np.unique(host))
    assert np.array_equal(clbuf.reduce_by_key(keys, keys)[1], np.bincount(host, host))
    values.fill(0)
    clbuf.scatter(keys, order, values)
    assert np.array_equal(values, host)
    with pytest.raises(ArgumentError, match="Buffer"):
        clbuf.sort(host)  # type: ignore[arg-type]


def test_pyopencl(context: Context) -> None:
    pyopencl = pytest.importorskip("pyopencl")
    device = next(found for platform in pyopencl.get_platforms() for found in platform.get_devices()
                  if found.name.strip() == context.device.name)
    queue = pyopencl.CommandQueue(pyopencl.Context([device]))
    guest = Context.adopt(queue)
    ours = Buffer(guest, [1, 2], "i4")
    with ours.borrow(queue) as memory:
        pyopencl.enqueue_copy(queue, memory, np.array([3], "i4"))
        with pytest.raises(ArgumentError, match="borrowed"):
            ours.download()
    assert list(ours) == [3, 2]
    theirs = pyopencl.Buffer(queue.context, pyopencl.mem_flags.COPY_HOST_PTR, hostbuf=ROWS)
    assert np.array_equal(Buffer.adopt(guest, theirs, "f4", 3), ROWS)
    with pytest.raises(ArgumentError, match="not a buffer of this context"):
        Buffer.adopt(context, theirs, "f4")
    with pytest.raises(ArgumentError, match=r"pyopencl\.CommandQueue"):
        Context.adopt(queue.int_ptr)
