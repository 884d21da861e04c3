#pragma once

#include <algorithm>
#include <cstddef>
#include <map>

namespace clbuf::detail {

/// Counts how many of a set of byte ranges lie over each byte.
class Coverage {
public:
    void add(std::size_t offset, std::size_t size) {
        const auto end = step_at(offset + size);
        for (auto step = step_at(offset); step != end; ++step) {
            deepest_ = std::max(deepest_, ++step->second);
        }
    }

    /// Whether any range lies over one of these bytes.
    bool reaches(std::size_t offset, std::size_t size) const {
        return std::any_of(std::prev(depth_from_.upper_bound(offset)), depth_from_.lower_bound(offset + size),
                           [](const auto& step) { return step.second > 0; });
    }

    /// The most ranges over any one byte.
    std::size_t deepest() const noexcept { return deepest_; }

private:
    using Steps = std::map<std::size_t, std::size_t>;

    Steps::iterator step_at(std::size_t offset) {
        const auto next = depth_from_.upper_bound(offset);
        return depth_from_.try_emplace(next, offset, std::prev(next)->second);
    }

    Steps depth_from_{{0, 0}};
    std::size_t deepest_ = 0;
};

} // namespace clbuf::detail
