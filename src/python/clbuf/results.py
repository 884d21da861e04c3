"""What the core library reports. Sizes are in bytes. All of these can be pickled."""

from dataclasses import dataclass
from typing import Literal

DeviceType = Literal["gpu", "accelerator", "cpu", "emulator"]


@dataclass(frozen=True, repr=False)
class Device:
    """The facts about one OpenCL device. Its `number` is its place in `devices()`."""

    number: int
    type: DeviceType
    name: str
    vendor: str
    platform: str
    driver_version: str
    opencl_version: tuple[int, int]
    compute_units: int
    local_memory: int
    constant_memory: int
    global_memory: int
    max_allocation: int
    max_work_group_size: int
    max_work_item_sizes: tuple[int, int, int]
    base_alignment: int
    fp64: bool
    shares_host_memory: bool
    has_images: bool
    max_image_2d: tuple[int, int]
    max_image_3d: tuple[int, int, int]
    extensions: tuple[str, ...]
    description: str

    def __repr__(self) -> str:
        return f"<clbuf.Device {self.number}: {self.description}>"


@dataclass(frozen=True)
class MemoryStats:
    """A context's memory counters. Those of events and traffic run from the context's start."""

    driver_allocations: int
    sub_buffers_created: int
    bytes_in_use: int
    bytes_held: int
    peak_bytes_in_use: int
    peak_bytes_held: int
    bytes_staged: int
    bytes_moved: int
    live_buffers: int
    pinned_allocations: int
    pinned_bytes_in_use: int
    pinned_bytes_held: int


@dataclass(frozen=True, repr=False)
class Report:
    """A result that prints as its `text`."""

    text: str

    def __repr__(self) -> str:
        return self.text


@dataclass(frozen=True)
class BufferInfo:
    """One live buffer or image. `fixed_because` says why the pool cannot move it, if it cannot."""

    name: str
    count: int
    capacity: int
    capacity_bytes: int
    fixed_because: str
    image: str


@dataclass(frozen=True, repr=False)
class MemoryReport(Report):
    """Who holds a context's memory, with the largest buffers first."""

    stats: MemoryStats
    largest_idle_block: int
    fragmentation: float
    buffers: list[BufferInfo]


@dataclass(frozen=True)
class ProfileEntry:
    """All runs of one kernel, or all transfers of one kind on one buffer. Times are the device's."""

    kind: Literal["kernel", "upload", "download", "copy", "fill", "map"]
    name: str
    count: int
    bytes: int
    total_ms: float
    median_ms: float


@dataclass(frozen=True, repr=False)
class Profile(Report):
    """Where a context's device time went, with the longest total first."""

    entries: list[ProfileEntry]


@dataclass(frozen=True, repr=False)
class Verification(Report):
    """The outcome of a driver's self-test."""

    passed: bool


@dataclass(frozen=True)
class Parameter:
    """One parameter of a kernel. Its `type_name` looks through typedefs."""

    name: str
    type_name: str
    is_const: bool
    declaration: str


@dataclass(frozen=True)
class KernelInfo:
    """A kernel's signature, and its needs on this device."""

    signature: str
    parameters: list[Parameter]
    local_memory: int
    private_memory: int
    max_work_group_size: int
    required_group: tuple[int, int, int] | None
