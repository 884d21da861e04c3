#include <clbuf/clbuf.hpp>

int main() {                // NOLINT(bugprone-exception-escape)
    clbuf::Context context; // the best device: a GPU before a CPU
    clbuf::BufferGPU<float> points(context, 0, {.element_size = 3, .name = "points"});
    points.assign({1, 2, 3, 4, 5, 6, 7, 8, 9}); // three xyz points

    auto scale = clbuf::Module::load(context, "tools/examples/scale.cl").kernel("scale");
    auto tail = points.view(1, 2);                                            // the last two
    scale(clbuf::Range{tail.count()}.rounded_up(), tail, tail.count(), 2.0f); // checked, then queued
    std::vector<float> result = points.download();

    return result == std::vector<float>{1, 2, 3, 8, 10, 12, 14, 16, 18} ? 0 : 1;
}
