#pragma once

#include <clbuf/export.hpp>

#include <cstddef>
#include <functional>
#include <optional>

namespace clbuf::mesh {

/// Limits the host threads that read, write and prepare meshes, for the whole process. With 1, no thread is started.
/// Nothing restores the default: `CLBUF_THREADS`, or else the cores that the process may use. 0 throws `ArgumentError`.
CLBUF_MESH_API void limit_threads(std::optional<unsigned> most);

/// The limit in force. Throws `ArgumentError` if it would come from a `CLBUF_THREADS` that is not a positive number.
CLBUF_MESH_API unsigned thread_limit();

/// Calls `work` once for each chunk of `grain` indices in [0, `count`), on this thread and on as many others as the
/// limit leaves free. Concurrent and nested calls share the limit, and the chunks never depend on it.
/// If chunks throw, later ones may be left out, and the exception of the lowest is thrown again here.
CLBUF_MESH_API void parallel_for(std::size_t count, std::size_t grain,
                                 const std::function<void(std::size_t begin, std::size_t end)>& work);

} // namespace clbuf::mesh
