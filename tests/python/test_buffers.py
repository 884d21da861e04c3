import gc
import json
import logging
import pickle
from pathlib import Path
from typing import Any

import clbuf
import numpy as np
import pytest
from clbuf import ArgumentError, Buffer, Context

ROWS = np.arange(12, dtype=np.float32).reshape(4, 3)


def test_devices_and_contexts() -> None:
    device = clbuf.devices()[0]
    assert pickle.loads(pickle.dumps(device)) == device
    with Context(device, memory_budget=1 << 20) as context:
        assert context.device == device and device.name in repr(context)
        with pytest.raises(clbuf.OutOfMemory, match="'big'"):
            Buffer.zeros(context, 1 << 20, name="big")
        buffer = Buffer.zeros(context, 3)
    assert context.released and "released" in repr(buffer)
    with pytest.raises(ArgumentError, match="released"):
        buffer.download()
    with pytest.raises(TypeError, match="no option 'budget'"):
        Context(budget=1)  # type: ignore[call-arg]


def test_slices_are_views(context: Context) -> None:
    points = Buffer(context, ROWS, name="points")
    expected = ROWS.copy()
    for target in (points, expected):
        target[0] = (1, 2, 3)
        target[-1:] = 5
        target[1:][:2] = target[:2]
    assert np.array_equal(points, expected) and np.array_equal(points[-1], [5, 5, 5])
    assert repr(points) == "<clbuf.Buffer 'points' of 4 x 3 float32>" and points[9:].shape == (0, 3)
    tail = points[2:]
    points.append(np.ones((1000, 3), np.float32))
    del points
    assert np.array_equal(tail, expected[2:])
    with pytest.raises(IndexError):
        tail[2]
    with pytest.raises(ArgumentError, match="step of 1"):
        tail[::2]
    with pytest.raises(ArgumentError, match="const"):
        tail.as_const().fill(0)


@pytest.mark.parametrize("array", [
    ROWS.astype(">f4"), np.asfortranarray(ROWS), np.repeat(ROWS, 2, 0)[::2], ROWS[::-1].copy()[::-1],
    np.frombuffer(b"." + ROWS.tobytes(), np.float32, offset=1).reshape(4, 3), ROWS.astype(np.int64),
    ROWS.astype(np.float16), ROWS.ravel(), ROWS.tolist(), ROWS.data,
])
def test_awkward_arrays_keep_their_values(context: Context, array: Any) -> None:
    buffer = Buffer.zeros(context, (4, 3))
    buffer.upload(array)
    assert np.array_equal(buffer, ROWS)
    assert np.array_equal(Buffer(context, array), array)


@pytest.mark.parametrize(("dtype", "array", "cause"), [
    ("f4", np.ones(1), "float64"), ("i4", [1.0], "float64"), ("f4", [1e39], r"1e\+39"), ("f4", [1j], "complex"),
    ("u4", [-1], "-1"), ("u8", np.array([-1]), "-1"), ("i8", np.array([2**63], "u8"), "9223"), ("?", [2], "2"),
    ("i4", [2**31], "2147483648"), ("f4", [2**24 + 1], "16777217"), ("f8", [2**63 - 1], "9223"),
    ("f8", [0.5, 2**70], "64 bits"), ("f4", ["1"], "numbers"), ("f4", [None], "numbers"),
    ("f4", np.ma.MaskedArray([1], [True]), "masked"), ("f4", np.ones((1, 1), "f4"), "shape"),
    ("f4", [1, 2], "2 elements"), ("i4,f4", np.zeros(1, "f4,i4"), "cannot keep"), ("i4,f4", [(1.5, 2)], "cannot keep"),
])
def test_nothing_is_narrowed(context: Context, dtype: str, array: Any, cause: str) -> None:
    with pytest.raises(ArgumentError, match=cause):
        Buffer.zeros(context, 1, dtype).upload(array)


@pytest.mark.parametrize(("out", "cause"), [
    (np.empty((4, 3)), "float64"), (np.empty((4, 3), ">f4"), ">f4"), (np.empty((3, 4), "f4"), "shape"),
    (np.empty((3, 4), "f4").T, "strided"), (np.frombuffer(bytes(48), "f4").reshape(4, 3), "read-only"), ([], "list"),
])
def test_a_wrong_destination_is_named(context: Context, out: Any, cause: str) -> None:
    with pytest.raises(ArgumentError, match=cause):
        Buffer(context, ROWS).download(out)


@pytest.mark.parametrize(("shape", "dtype"), [
    (-1, "f4"), (1.5, "f4"), (np.float32(2), "f4"), ((), "f4"), ((1, 0), "f4"), ((1, 2**62, 2**62), "f4"),
    (2**62, "f8"), (1, object), (1, "U3"), (1, [("a", object)]), (1, "3f4"), (1, "no"), (1, None),
])
def test_wrong_shapes_and_types(context: Context, shape: Any, dtype: Any) -> None:
    for make in (Buffer.zeros, clbuf.PinnedBuffer):
        with pytest.raises(ArgumentError):
            make(context, shape, dtype)


@pytest.mark.parametrize("dtype", ["?", "f2", "c8", ">i2", "i1,>f8"])
def test_other_types(context: Context, dtype: str) -> None:
    array = np.ones((2, 2, 2), dtype)
    assert np.array_equal(Buffer(context, array).download(), array)


@pytest.mark.parametrize("pooling", [True, False])
def test_an_array_outlives_its_mapping(pooling: bool) -> None:
    context = Context(pooling=pooling)
    buffer = Buffer(context, ROWS)
    with buffer.map() as array:
        array += 1
        row = array[1]
        with pytest.raises(ArgumentError, match="mapped"):
            buffer.resize(9)
    assert np.array_equal(buffer, ROWS + 1) and not array.flags.writeable
    buffer.release()
    other = Buffer.zeros(context, (4, 3))
    context.trim()
    row[:] = 7
    assert not other.download().any()
    context.release()
    del buffer, other, context
    gc.collect()
    assert array[0, 0] == 1 and array[1, 0] == 7


def test_a_mapping_ends_with_its_last_array(context: Context) -> None:
    buffer = Buffer(context, ROWS)
    row = buffer.map().array[0]
    row[:] = 3
    del row
    assert list(buffer[0]) == [3, 3, 3]
    assert not buffer.map(writable=False).array.flags.writeable


def test_asynchronous_transfers() -> None:
    context = Context()
    pinned = clbuf.PinnedBuffer(context, (4, 3))
    pinned.array[:] = ROWS
    buffer = Buffer.empty(context, (4, 3))
    with clbuf.Queue(context) as queue:
        assert context.queue == queue
        buffer.upload_async(pinned)
    assert context.queue != queue
    buffer[:1].upload_async([9, 9, 9])
    transfer = buffer.download_async()
    array = transfer.wait()
    assert transfer.ready()
    with pytest.raises(ArgumentError, match="int32"):
        buffer.download_async(clbuf.PinnedBuffer(context, (4, 3), "int32"))
    context.release()
    del transfer, buffer, context
    assert array is not None and array[0, 0] == 9 and np.array_equal(array[1:], np.asarray(pinned)[1:])


def test_images(context: Context) -> None:
    pixels = np.arange(2 * 3 * 4, dtype=np.uint8).reshape(2, 3, 4)
    assert "rgba unorm8" in clbuf.image_formats(context)
    image = clbuf.Image(context, pixels, "rgba unorm8")
    image.fill((1, 0, 0, 1), np.s_[1:, :2])
    pixels[1:, :2] = (255, 0, 0, 255)
    assert np.array_equal(image, pixels) and np.array_equal(image.download(np.s_[:, 2:]), pixels[:, 2:])
    buffer = Buffer.zeros(context, (6, 4), "uint8")
    image.copy_to(buffer)
    assert np.array_equal(buffer, pixels.reshape(6, 4))
    volume = clbuf.Image.zeros(context, (2, 3, 4), "r float32")
    volume.copy_from(clbuf.Image(context, ROWS.reshape(1, 3, 4), "r float32"), np.s_[1:])
    assert np.array_equal(volume, np.outer([0, 1], ROWS).reshape(2, 3, 4))
    with pytest.raises(ArgumentError, match=r"\(2, 3, 4\)"):
        image.upload(pixels.reshape(3, 2, 4))


def test_reports_traces_and_logs(tmp_path: Path, caplog: pytest.LogCaptureFixture) -> None:
    with caplog.at_level(logging.DEBUG, "clbuf"):
        context = Context(profile=True)
    assert context.device.name in caplog.text
    buffer = Buffer(context, ROWS, name="rows")
    assert context.memory_report().buffers[0].count == len(buffer) and "rows" in repr(context.memory_report())
    assert [(entry.kind, entry.bytes) for entry in context.profile().entries] == [("upload", ROWS.nbytes)]
    context.write_trace(tmp_path / "trace.json")
    assert "rows" in str(json.loads((tmp_path / "trace.json").read_text()))
