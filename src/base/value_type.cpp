#include "base/scalars.hpp"
#include "base/text.hpp"

namespace clbuf {

ValueType ValueType::of(Scalar scalar, std::size_t lanes) {
    return {scalar, lanes, detail::facts_of(scalar).size * lanes};
}

std::string ValueType::name() const {
    if (is_struct()) {
        return fmt::format("{}-byte struct", size);
    }
    return std::string(detail::facts_of(scalar).name) + (lanes == 1 ? "" : std::to_string(lanes));
}

} // namespace clbuf
