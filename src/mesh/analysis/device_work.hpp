#pragma once

#include <clbuf/buffer.hpp>
#include <clbuf/mesh/geometry.hpp>
#include <clbuf/module.hpp>

namespace clbuf::mesh::detail {

/// The kernels of cl/mesh/analysis, kept in a context's cache.
struct AnalysisKernels {
    explicit AnalysisKernels(const Context& context);

    Module module;
    Kernel link_corners = module.kernel("link_corners");
    Kernel sum_corner_normals = module.kernel("sum_corner_normals");
    Kernel pull_within_horizon = module.kernel("pull_within_horizon");
    Kernel unsigned_distances = module.kernel("unsigned_distances");
    Kernel face_planes = module.kernel("face_planes");
    Kernel signed_distances = module.kernel("signed_distances");
    Kernel transform_points = module.kernel("transform_points");
    Kernel sum_blocks = module.kernel("sum_blocks");
    Kernel sum_fit = module.kernel("sum_fit");
};

/// A buffer of structs as the kernels take it: each element is that many 32-bit words.
template <class Word, class Struct>
BufferView<Word> words_of(BufferGPU<Struct>& buffer) {
    return buffer.view().template as<Word>(sizeof(Struct) / sizeof(Word));
}

/// The rows of a 3 x 4 matrix, as transform_points takes them.
using DeviceMatrix = std::array<std::array<float, 4>, 3>;

/// How many points to measure at once: enough to fill the device, and few enough for what is left of its budget.
std::size_t points_per_pass(const Context& context);

} // namespace clbuf::mesh::detail
