// Modules, typed kernels, reloading, guard mode and embedded kernels.

#include <clbuf/clbuf.hpp>

#include <algorithm>
#include <cmath>
#include <iostream>

namespace app {
const clbuf::Sources& kernels(); // made by clbuf-embed
} // namespace app

namespace {

struct Filters {
    clbuf::Module module;
    clbuf::TypedKernel<clbuf::BufferView<const float>, clbuf::BufferView<float>, int> smooth{module, "smooth"};
};

void between_frames(const clbuf::Context& context) {
    try {
        clbuf::reload_if_changed(context);
    } catch (const clbuf::BuildError& error) {
        std::cerr << error.what() << '\n'; // the last good build keeps running
    }
}

bool catches_an_overrun(const clbuf::Kernel& smooth, const clbuf::BufferGPU<float>& in, clbuf::BufferGPU<float>& out) {
    try {
        smooth.guarded()(clbuf::Range{4}, in, out.view(0, 3), 4);
    } catch (const clbuf::OutOfBounds& error) {
        std::cout << error.what() << '\n';
        return true;
    }
    return false;
}

bool is_near(const std::vector<float>& values, const std::vector<float>& wanted) {
    return std::ranges::equal(values, wanted, [](float a, float b) { return std::abs(a - b) < 1e-4F; });
}

} // namespace

int main() { // NOLINT(bugprone-exception-escape)
    const clbuf::Context context;
    const clbuf::BufferGPU<float> in(context, std::vector<float>{0, 15, 30, 45});
    clbuf::BufferGPU<float> out(context, in.count(), {.name = "out"});

    const auto module = clbuf::Module::load(context, "tools/examples/smooth.cl", {.defines = {{"RADIUS", "2"}}});
    const clbuf::Kernel smooth = module.kernel("smooth");
    smooth(clbuf::Range{in.count()}.rounded_up(), in, out, in.count());
    const bool wide_is_right = is_near(out.download(), {9, 18, 27, 36});

    const Filters filters{clbuf::Module::load(context, app::kernels(), "smooth.cl")};
    between_frames(context);
    filters.smooth(clbuf::Range{4}, in, out, 4);
    const bool narrow_is_right = is_near(out.download(), {5, 15, 30, 40});

    return wide_is_right && narrow_is_right && catches_an_overrun(smooth, in, out) ? 0 : 1;
}
