// Random sequences of every operation, against std::vector. CLBUF_TEST_OPERATIONS sets their total length.

#include "support/contexts.hpp"
#include "support/raw_opencl.hpp"

#include <clbuf/clbuf.hpp>

#include <random>

using namespace clbuf;

namespace {

using Values = std::vector<std::uint32_t>;
using Span = std::span<std::uint32_t>;

class Model {
public:
    Model(const ContextOptions& options, unsigned seed) : context_(options), random_(seed) {
        for (std::size_t index = 0; index < 6; ++index) {
            const std::size_t element_size = 1 + index % 3;
            twins_.push_back({BufferGPU<std::uint32_t>(context_, 0, {.element_size = element_size}), {}, element_size});
        }
    }

    void step() {
        if (below(200) == 0) {
            queues_.clear();
            std::generate_n(std::back_inserter(queues_), below(4), [&] { return Queue(context_); });
        }
        const std::size_t queue = below(queues_.size() + 1);
        const QueueScope scope(queue < queues_.size() ? queues_[queue] : Queue::current(context_));
        Twin& twin = twins_[below(twins_.size())];
        try {
            const std::size_t choice = below(10);
            choice < 3   ? reshape(twin)
            : choice < 6 ? write(part_of(twin))
            : choice < 9 ? combine(twin)
                         : read(part_of(twin));
        } catch (const OutOfMemory&) {
            ++refusals; // the model is changed only after the call, so later reads prove that nothing else was
        }
    }

    void check_all() {
        for (const Twin& twin : twins_) {
            REQUIRE((twin.buffer.download() == twin.model));
        }
        for (const auto& [download, expected] : downloads_) {
            REQUIRE(std::ranges::equal(download.get(), expected));
        }
        downloads_.clear();
        REQUIRE(context_.stats().peak_bytes_held <= context_.memory_budget());
    }

    void check_nothing_is_left() {
        twins_.clear();
        context_.trim();
        REQUIRE(context_.stats().bytes_held == 0);
        REQUIRE(context_.stats().pinned_bytes_held == 0);
    }

    std::size_t refusals = 0;

private:
    struct Twin {
        BufferGPU<std::uint32_t> buffer;
        Values model;
        std::size_t element_size;
    };

    struct Part {
        BufferView<std::uint32_t> view;
        Span model;
    };

    std::size_t below(std::size_t limit) { return random_() % limit; }
    std::uint32_t any_value() { return static_cast<std::uint32_t>(random_()); }
    std::size_t any_count() { return below(std::size_t{1} << (below(300) == 0 ? 19 : below(13))); }

    Values any_values(std::size_t count) {
        Values values(count);
        std::iota(values.begin(), values.end(), any_value());
        return values;
    }

    /// Half of them start at a multiple of 128 elements, and so are aligned.
    Part part_of(Twin& twin, std::size_t count) {
        const std::size_t offset =
            below(twin.buffer.count() - count + 1) & (below(2) == 0 ? ~std::size_t{127} : ~std::size_t{0});
        return {twin.buffer.view(offset, count),
                Span(twin.model).subspan(offset * twin.element_size, count * twin.element_size)};
    }
    Part part_of(Twin& twin) {
        return part_of(twin, below(4) == 0 ? twin.buffer.count() : below(twin.buffer.count() + 1));
    }

    void reshape(Twin& twin) {
        auto& [buffer, model, element_size] = twin;
        const std::size_t count = any_count();
        const Values fresh = any_values(count * element_size);
        switch (below(9)) {
        case 0:
            buffer.resize(count);
            return model.resize(fresh.size());
        case 1:
            buffer.resize(count, uninitialized);
            buffer.fill(7);
            return model.assign(fresh.size(), 7);
        case 2:
            buffer.assign(fresh);
            return model.assign(fresh.begin(), fresh.end());
        case 3:
            buffer.append(fresh);
            model.insert(model.end(), fresh.begin(), fresh.end());
            return;
        case 4:
            buffer.rewind(std::min(count, buffer.count()));
            return model.resize(std::min(fresh.size(), model.size()));
        case 5:
            return buffer.reserve(count);
        case 6:
            return buffer.shrink_to_fit();
        case 7:
            buffer = BufferGPU<std::uint32_t>(context_, count, {.element_size = element_size});
            return model.assign(fresh.size(), 0);
        default:
            return below(10) == 0 ? context_.trim() : Queue::current(context_).finish();
        }
    }

    void write(const Part& part) {
        const auto& [view, model] = part;
        Values fresh = any_values(model.size());
        const std::size_t choice = below(7);
        if (choice == 0) {
            view.upload(fresh);
        } else if (choice == 1) {
            view.upload_async(fresh);
        } else if (choice == 2) {
            PinnedBuffer<std::uint32_t> pinned(context_, fresh.size(), uninitialized);
            std::ranges::copy(fresh, pinned.begin());
            view.upload_async(pinned);
        } else if (choice == 3) {
            std::ranges::copy(fresh, view.map().begin());
        } else if (choice == 4 || view.empty() || !view.is_aligned()) {
            const Values element = any_values(view.element_size());
            view.RawView::fill(element);
            std::ranges::generate(fresh,
                                  [&, index = std::size_t{0}]() mutable { return element[index++ % element.size()]; });
        } else {
            std::ranges::fill(fresh, fresh[0]);
            const Borrow borrowed = view.borrow(choice == 5 || queues_.empty() ? nullptr : queues_[0].native());
            test::raw_fill(borrowed.queue(), borrowed.native(), static_cast<cl_int>(fresh[0]), fresh.size());
        }
        std::ranges::copy(fresh, model.begin());
    }

    void read(const Part& part) {
        const std::size_t choice = below(4);
        if (choice == 0) {
            REQUIRE(std::ranges::equal(part.view.download(), part.model));
        } else if (choice == 1) {
            REQUIRE(std::ranges::equal(BufferView<const std::uint32_t>(part.view).map(), part.model));
        } else {
            downloads_.emplace_back(part.view.download_async(), Values(part.model.begin(), part.model.end()));
        }
    }

    /// Copies or launches from a twin of the same element size, which may be the target itself.
    void combine(Twin& target) {
        Twin& source = twins_[target.element_size - 1 + 3 * below(2)];
        const std::size_t count = below(std::min(source.buffer.count(), target.buffer.count()) + 1);
        const Part from = part_of(source, count);
        const Part to = part_of(target, count);
        Values result(from.model.begin(), from.model.end());
        const std::uint32_t salt = any_value();
        const Range range = Range{result.size()}.rounded_up();
        const std::size_t choice = below(4);
        if (choice == 0) {
            to.view.copy_from(from.view);
        } else if (choice == 1 && count > 0) {
            std::ranges::fill(target.model, salt);
            return test::raw_fill(target.buffer.queue().native(), target.buffer.native(), static_cast<cl_int>(salt),
                                  target.model.size());
        } else if (from.view.overlaps(to.view) && !from.view.same_memory(to.view)) {
            REQUIRE_THROWS_AS(mix_in_(range, from.view, to.view, result.size(), salt), ArgumentError);
            return;
        } else {
            choice == 2 ? mix_in_(range, from.view, to.view, result.size(), salt)
                        : mix_in_place_(range, with_offset(from.view), with_offset(to.view), result.size(), salt);
            std::ranges::for_each(result, [&](std::uint32_t& value) { value = 3 * value + salt; });
        }
        std::ranges::copy(result, to.model.begin());
    }

    Context context_;
    std::mt19937_64 random_;
    Module module_ = Module::load(context_, CLBUF_SOURCE_DIR "/tests/reliability/kernels.cl");
    Kernel mix_in_ = module_.kernel("mix_in");
    Kernel mix_in_place_ = module_.kernel("mix_in_place");
    std::vector<Twin> twins_;
    std::vector<Queue> queues_;
    std::vector<std::pair<Download<std::uint32_t>, Values>> downloads_;
};

} // namespace

TEST_CASE("random operations agree with a model") {
    const char* const total = std::getenv("CLBUF_TEST_OPERATIONS");
    const std::size_t operations = total != nullptr ? std::stoul(total) : 16'000;
    const std::array<ContextOptions, 4> variants{
        {{}, {.memory_budget = 300'000}, {.pooling = false}, {.wait = WaitPolicy::yield}}};
    for (unsigned seed = 0; seed < 2 * variants.size(); ++seed) {
        CAPTURE(seed);
        const ContextOptions& options = variants.at(seed / 2);
        Model model(test::with_shared_memory(seed % 2 == 0, options), seed);
        for (std::size_t step = 1; step <= operations / (2 * variants.size()); ++step) {
            CAPTURE(step);
            model.step();
            if (step % 100 == 0) {
                model.check_all();
            }
        }
        model.check_all();
        model.check_nothing_is_left();
        CHECK((model.refusals > 0) == options.memory_budget.has_value());
    }
}
