// Choosing a device, overlapping work on several queues, and profiling it.

#include <clbuf/clbuf.hpp>

#include <iostream>

int main() { // NOLINT(bugprone-exception-escape)
    for (const clbuf::Device& device : clbuf::devices()) {
        std::cout << device << '\n';
    }
    const clbuf::Context context({
        .require = {.extensions = {"cl_khr_fp64"}, .memory = 1U << 26U},
        .memory_budget = 1U << 26U,
        .profile = true,
    });

    const auto scale = clbuf::Module::load(context, "tools/examples/scale.cl").kernel("scale");
    const std::vector<std::vector<float>> items{{1, 2, 3}, {4, 5, 6}};
    std::vector<clbuf::Download<float>> results;

    const clbuf::Queue uploads(context);
    const clbuf::Queue downloads(context);
    for (const std::vector<float>& item : items) {
        clbuf::BufferGPU<float> points(context, item.size() / 3, clbuf::uninitialized, {.element_size = 3});
        {
            const clbuf::QueueScope scope(uploads);
            points.upload_async(item); // overlaps the last item's kernel
        }
        scale(clbuf::Range{points.count()}.rounded_up(), points, points.count(), 2.0F);
        const clbuf::QueueScope scope(downloads);
        results.push_back(points.download_async());
    }

    std::cout << context.profile();
    return results[0].get()[0] == 2 && results[1].get()[2] == 12 ? 0 : 1;
}
