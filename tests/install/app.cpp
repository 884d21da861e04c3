// An application outside the checkout. It uses its own embedded kernel, and those of the libraries.

#include <clbuf/clbuf.hpp>
#ifdef WITH_MESH
#include <clbuf/mesh.hpp>
#endif

const clbuf::Sources& app_kernels();

int main() { // NOLINT(bugprone-exception-escape)
    const clbuf::Context context;
    clbuf::BufferGPU<float> values(context, std::vector<float>{1, 2, 3});
    clbuf::Module::load(context, app_kernels(), "square.cl").kernel("square")(clbuf::Range{3}, values);
    bool right = clbuf::reduce(values) == 14;
#ifdef WITH_MESH
    // The readers need Assimp at link time, if clbuf was built with it.
    const clbuf::mesh::Mesh low = clbuf::mesh::parse_mesh("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "low.obj");
    const clbuf::mesh::Mesh high{{{0, 0, 2}, {1, 0, 2}, {0, 1, 2}}, {{0, 1, 2}}};
    right = right && std::abs(clbuf::mesh::compare(context, low, high).hausdorff - 2) < 1e-6;
#endif
    return right ? 0 : 1;
}
