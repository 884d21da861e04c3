// The ways of getting data into and out of buffers.

#include <clbuf/clbuf.hpp>

#include <iostream>

namespace {

struct Vertex {
    std::array<float, 3> position;
    std::uint32_t colour;
};

bool transfers(const clbuf::Context& context) {
    std::vector<Vertex> vertices{{{1, 2, 3}, 7}, {{4, 5, 6}, 8}};

    clbuf::BufferGPU<float> points(context, vertices.size(), {.element_size = 3, .name = "points"});
    points.upload_field(vertices, &Vertex::position);
    points.append({7, 8, 9});          // count() is now 3, value_count() 9
    points.resize(5);                  // keeps those, and adds two points of zeroes
    points.view(3, 2).fill({0, 0, 1}); // a view transfers like a buffer
    for (float& value : points.view(0, 1).map()) {
        value = -value; // in place, where the device shares the host's memory
    }
    std::vector<float> xyz = points.download();

    clbuf::PinnedBuffer<float> host(context, points.value_count());
    clbuf::Transfer transfer = points.download_async(host);
    transfer.on_complete([](const std::exception_ptr& error) { std::cout << (error ? "failed\n" : "done\n"); });
    const float first = host[0]; // waits for the download

    std::cout << context.memory_report();
    return first == -1 && xyz == std::vector<float>{-1, -2, -3, 4, 5, 6, 7, 8, 9, 0, 0, 1, 0, 0, 1};
}

bool mirrors(const clbuf::Context& context) {
    clbuf::MirroredBuffer<int> history(context, 1000, clbuf::Mirror{10}); // 10 of them on the host
    history.host()[0] = 42;
    history.to_device({.host = 0, .device = 990, .count = 10});

    clbuf::Matrix<double> matrix(context, {.rows = 4, .columns = 8});
    matrix.row(2).fill(1.5);
    matrix.to_host();

    clbuf::Variable<Vertex> picked(context);
    picked.set({{0, 0, 1}, 9});

    return history.download()[990] == 42 && matrix.host_row(2)[7] == 1.5 && picked.get().colour == 9;
}

bool appending(const clbuf::Context& context) {
    const clbuf::BufferGPU<float> values(context, std::vector<float>{0.1F, 0.9F, 0.3F});
    const auto find_above = clbuf::Module::load(context, "tools/examples/buffers.cl").kernel("find_above");

    clbuf::BufferGPU<std::uint32_t> found(context);
    clbuf::launch_appending(find_above, clbuf::Range{values.count()}.rounded_up(), values, values.count(), 0.5F,
                            clbuf::append_to(found));

    return found.download() == std::vector<std::uint32_t>{1};
}

} // namespace

int main() { // NOLINT(bugprone-exception-escape)
    const clbuf::Context context;
    return transfers(context) && mirrors(context) && appending(context) ? 0 : 1;
}
