#include <clbuf/algorithm/gather_scatter.hpp>

#include "algorithm/checks.hpp"
#include "algorithm/chunks.hpp"
#include "algorithm/programs.hpp"

#include <clbuf/algorithm/extrema.hpp>
#include <clbuf/algorithm/reduce.hpp>

#include <spdlog/fmt/fmt.h>

namespace clbuf {
namespace detail {
namespace {

/// One gather or scatter. Making it checks the arguments and builds the kernel, so that only the launch is left.
class IndexedMove {
public:
    IndexedMove(const Checks& check, const Operand& source, const RawView& indices, const Operand& target,
                bool scatters, OutOfRange out_of_range) {
        const Operand map{"indices", indices};
        const Operand& indexed = scatters ? target : source;
        check.integers(map, sizeof(std::uint32_t));
        check.takes_elements_of(target, source);
        check.apart(source, target);
        check.apart(map, target);
        input_ = as_words(source.view, target.view).as_const();
        indices_ = BufferView<const std::uint32_t>(indices, 1);
        // Read as an unsigned number, a negative index is 2^31 or more.
        const bool is_signed = is_signed_integer(indices.type());
        limit_ = std::min(indexed.view.count(), std::size_t{1} << (is_signed ? 31 : 32));
        if (out_of_range == OutOfRange::refuse && !indices.empty() && reduce(indices_, Reduction::max) >= limit_) {
            const auto [bits, position] = max_element(indices_);
            const std::int64_t index = is_signed ? static_cast<std::int32_t>(bits) : std::int64_t{bits};
            check.refuse(fmt::format("value {} of {} is {}, but {} has {} elements", position, map.describe(), index,
                                     indexed.describe(), indexed.view.count()));
        }
        Defines defines = word_defines(input_.type().size, input_.element_size());
        defines["SCATTERS"] = scatters ? "1" : "0";
        kernel_ = &cached_kernel(input_.context(), "gather_scatter.cl", defines, "move_elements");
    }

    void launch(const RawView& target) const {
        const Context context = input_.context();
        const Tuning& tuning = tuning_for(context);
        const std::size_t words = input_.element_size();
        const std::size_t word_count = indices_.count() * words;
        const Chunks chunks =
            Chunks::of(word_count, context.device(), tuning.gather, kernel_->group > 1 ? kernel_->group : words);
        (*kernel_)(chunks.range(kernel_->group), with_offset(input_), with_offset(indices_),
                   with_offset(target.as(input_.type(), words)), word_count, chunks.size, limit_);
    }

private:
    RawView input_;
    BufferView<const std::uint32_t> indices_;
    std::size_t limit_ = 0; ///< An index must be below this.
    const FittedKernel* kernel_ = nullptr;
};

} // namespace
} // namespace detail

void gather(const UntypedView& input, const RawView& indices, const RawOutput& output, OutOfRange out_of_range) {
    const detail::Checks check{"gather"};
    const detail::Operand target{"output", output.view()};
    if (output.buffer() == nullptr) {
        check.count(target, indices.value_count(), {"indices", indices});
    }
    const detail::IndexedMove move(check, {"input", input}, indices, target, false, out_of_range);
    if (output.buffer() != nullptr && out_of_range == OutOfRange::skip) {
        output.buffer()->resize(indices.value_count()); // A skipped element keeps its value, or is zero if it is new.
    }
    move.launch(output.prepare(indices.value_count()));
}

void scatter(const UntypedView& input, const RawView& indices, const RawView& target, OutOfRange out_of_range) {
    const detail::Checks check{"scatter"};
    const detail::Operand source{"input", input};
    check.count(source, indices.value_count(), {"indices", indices});
    detail::IndexedMove(check, source, indices, {"target", target}, true, out_of_range).launch(target);
}

} // namespace clbuf
