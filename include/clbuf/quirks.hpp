#pragma once

#include <string>

namespace clbuf {

/// How a driver departs from the OpenCL specification, for better or worse. The defaults describe one that keeps the
/// specification's promises and no more.
struct Quirks {
    /// Why this driver cannot be trusted, and what to install. Unless it is empty, no context takes the device.
    std::string refusal;
    /// Whether this is a version of the driver that clbuf is developed on. If not, the libraries run a self-test
    /// before they first build their own kernels.
    bool tested = false;

    // Faults that clbuf works round.

    /// It allocates a buffer at the first command, and ends the process if that fails.
    bool aborts_on_late_allocation = false;
    /// It allocates a buffer only for a command that names the buffer itself, and not one of its sub-buffers.
    bool allocates_on_root_write = false;
    /// It crashes when a sub-buffer is destroyed while a newer one overlaps it, and many overlaps slow its commands.
    bool minds_overlaps = false;
    /// It fails to build a kernel that has no parameters when it is asked for argument info.
    bool needs_a_parameter = false;
    /// It crashes when a copy to or from an image names a sub-buffer.
    bool image_copies_need_root = false;
    /// It can end the process when two queues run one kernel at once, over ranges of different sizes.
    bool runs_a_kernel_singly = false;
    /// Its contexts share compiler state without a common lock.
    bool builds_one_at_a_time = false;
    /// It compiles every kernel of a program once more to give the binary.
    bool compiles_for_binary = false;
    /// It reports the same private memory for every kernel.
    bool hides_private_memory = false;
    /// It keeps the private memory of a whole work-group on one thread's stack, and picks groups that overflow it.
    bool groups_share_a_stack = false;
    /// It knows images and samplers by their types' names, so a typedef of one gives wrong results or a crash.
    bool misreads_image_typedefs = false;

    // Shortcuts that hold, although OpenCL does not promise them.

    /// Kernels use the very memory that a mapping shows, which stays valid after it is unmapped.
    bool mappings_persist = false;
    /// A work-group keeps running once it has started, so a later one may wait for it.
    bool groups_keep_running = false;
};

} // namespace clbuf
