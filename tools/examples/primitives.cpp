// Each parallel primitive, on a handful of points.
#include <clbuf/clbuf.hpp>

#include <cstdint>
#include <iostream>
#include <vector>

int main() try {
    const clbuf::Context context;

    const std::vector<float> xyz{0, 0, 0, 4, 1, 0, 2, 5, -1, 1, 1, 3};
    const clbuf::BufferGPU<float> points(context, xyz, {.element_size = 3});
    clbuf::BufferGPU<float> errors(context, std::vector{0.5F, 0.25F, 2.0F, 0.75F});

    const float total = clbuf::reduce(errors);           // 3.5
    const auto [worst, at] = clbuf::max_element(errors); // 2, at element 2
    const auto [low, high] = clbuf::bounds(points);      // {0, 0, -1} and {4, 5, 3}

    clbuf::BufferGPU<std::uint32_t> order(context, std::vector{0U, 1U, 2U, 3U});
    clbuf::sort_by_key(errors, order); // order is now 1, 0, 3, 2
    clbuf::BufferGPU<float> best_first(context, 0, {.element_size = 3});
    clbuf::gather(points, order, best_first);

    const clbuf::IntegerBuffer flags(context, std::vector{1, 0, 0, 1});
    clbuf::BufferGPU<float> kept(context, 0, {.element_size = 3});
    clbuf::compact(points, flags, kept); // the first point and the last

    const clbuf::BufferGPU<std::uint32_t> bodies(context, std::vector{7U, 7U, 7U, 9U});
    clbuf::BufferGPU<std::uint32_t> labels(context);
    clbuf::unique(bodies, labels); // 7, 9
    clbuf::BufferGPU<float> corners(context, 0, {.element_size = 3});
    clbuf::reduce_by_key(bodies, points, labels, corners, clbuf::Reduction::max); // {4, 5, 0} and {1, 1, 3}

    const std::vector<std::size_t> ranks{0, 2};
    const std::vector<float> ranked = clbuf::select_ranks(points, ranks); // {0, 0, -1} and {2, 1, 0}

    clbuf::IntegerBuffer counts(context, 4);
    clbuf::histogram(errors, counts, 0.0F, worst); // 1, 2, 0, 1
    clbuf::exclusive_scan(counts, counts);         // 0, 1, 3, 3

    const clbuf::Sources sources{{"ops.cl", "uint either(uint a, uint b) { return a | b; }"}};
    const clbuf::ReduceOperator<std::uint32_t> either(
        context, "ops.cl", {.combine = "either", .identity = "0", .module = {.sources = {sources}}});
    const std::uint32_t used_bits = clbuf::reduce(order, either); // 3

    const bool as_described =
        total == 3.5F && worst == 2 && at == 2 && low == std::vector<float>{0, 0, -1} &&
        high == std::vector<float>{4, 5, 3} &&
        best_first.download() == std::vector<float>{4, 1, 0, 0, 0, 0, 1, 1, 3, 2, 5, -1} &&
        kept.download() == std::vector<float>{0, 0, 0, 1, 1, 3} && labels.download() == std::vector{7U, 9U} &&
        corners.download() == std::vector<float>{4, 5, 0, 1, 1, 3} && ranked == std::vector<float>{0, 0, -1, 2, 1, 0} &&
        counts.download() == std::vector{0, 1, 3, 3} && used_bits == 3;
    std::cout << (as_described ? "All results are as described.\n" : "A result differs from its comment.\n");
    return as_described ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
