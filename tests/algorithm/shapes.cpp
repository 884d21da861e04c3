#include "algorithm/shapes.hpp"
#include "support/contexts.hpp"

#include <map>

namespace clbuf::test {
namespace {

void describe_as(Shape shape, Device& device) {
    device.compute_units = 3;
    device.type = shape == Shape::serial ? DeviceType::cpu : DeviceType::gpu;
    device.quirks.groups_keep_running = shape == Shape::looking_back;
    device.local_memory = std::size_t{32} * 1024;
    // Small groups make small tiles, so that a short input has several.
    device.max_work_group_size = 64;
}

} // namespace

const Context& context_for(Shape shape) {
    if (shape == Shape::native) {
        return shared_context();
    }
    static std::map<Shape, Context> contexts;
    if (!contexts.contains(shape)) {
        contexts.emplace(shape, test_options({.device = std::to_string(shared_context().device().number),
                                              .configure = [shape](Device& found) { describe_as(shape, found); }}));
    }
    return contexts.at(shape);
}

std::vector<std::uint64_t> make_bits(std::size_t count, Pattern pattern, std::uint64_t seed) {
    std::mt19937_64 random(seed);
    const std::uint64_t first = random();
    const std::uint64_t step = ~std::uint64_t{0} / (count + 1);
    std::vector<std::uint64_t> bits(count, first);
    for (std::size_t i = 0; i < count && pattern != Pattern::constant; ++i) {
        if (pattern == Pattern::sorted || pattern == Pattern::reversed) {
            bits[i] = step * (pattern == Pattern::sorted ? i : count - i);
        } else {
            const std::uint64_t drawn = random();
            bits[i] = pattern == Pattern::uniform ? drawn : drawn >> drawn % 64;
        }
    }
    return bits;
}

std::vector<Trial> trials(std::size_t largest) {
    std::mt19937_64 random(largest);
    std::vector<Trial> cases;
    for (const std::size_t count : {0, 1, 2, 17, 255, 256, 257, 960, 1021, 1024, 1025, 3840, 4096, 8191, 12289}) {
        cases.push_back({count, Pattern::uniform, random()});
    }
    for (const Pattern pattern : {Pattern::sorted, Pattern::reversed, Pattern::constant, Pattern::skewed}) {
        cases.push_back({random() % 300, pattern, random()});
        cases.push_back({33'000 + random() % 10'000, pattern, random()});
    }
    cases.push_back({largest, Pattern::uniform, random()});
    return cases;
}

} // namespace clbuf::test
