#pragma once

#include <clbuf/error.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <string>
#include <utility>

namespace clbuf {

/// The work-items of a launch, in one to three dimensions: `Range{n}.groups_of(256).rounded_up()`.
class Range {
public:
    using Sizes = std::array<std::size_t, 3>;

    /// Takes an integer of any type, and throws ArgumentError if it is negative.
    struct Count {
        template <std::integral Integer>
        Count(Integer count) : value(static_cast<std::size_t>(count)) {
            if (std::cmp_less(count, 0)) {
                throw ArgumentError("a range cannot hold the negative number " + std::to_string(count));
            }
        }
        std::size_t value;
    };

    explicit Range(Count x) : size_{x.value, 1, 1} {}
    Range(Count x, Count y) : dimensions_(2), size_{x.value, y.value, 1} {}
    Range(Count x, Count y, Count z) : dimensions_(3), size_{x.value, y.value, z.value} {}

    /// Sets the work-group size, which is otherwise the kernel's required one or one that is safe for it.
    [[nodiscard]] Range groups_of(Count x, Count y = 1, Count z = 1) const {
        if (x.value == 0 || y.value == 0 || z.value == 0) {
            throw ArgumentError("a work-group size cannot be 0");
        }
        Range range = *this;
        range.group_ = {x.value, y.value, z.value};
        range.shrinks_groups_ = false;
        return range;
    }

    /// For a kernel that works with groups of any size. If it cannot run groups of `x` on this device, they shrink to
    /// the largest power of two that it can run and that divides `x`.
    [[nodiscard]] Range groups_of_at_most(Count x) const {
        Range range = groups_of(x);
        range.shrinks_groups_ = true;
        return range;
    }

    /// Rounds up to whole work-groups, for a kernel that checks its bounds. With no group size, clbuf picks one.
    [[nodiscard]] Range rounded_up() const noexcept {
        Range range = *this;
        range.rounds_up_ = true;
        return range;
    }

    /// Sets the first global id.
    [[nodiscard]] Range offset_by(Count x, Count y = 0, Count z = 0) const noexcept {
        Range range = *this;
        range.offset_ = {x.value, y.value, z.value};
        return range;
    }

    unsigned dimensions() const noexcept { return dimensions_; }
    /// The number of work-items in each dimension as it was given, before any rounding.
    const Sizes& size() const noexcept { return size_; }
    /// The work-group size, which is all zero if none was set.
    const Sizes& group() const noexcept { return group_; }
    const Sizes& offset() const noexcept { return offset_; }
    bool rounds_up() const noexcept { return rounds_up_; }
    bool shrinks_groups() const noexcept { return shrinks_groups_; }
    bool empty() const noexcept { return size_[0] == 0 || size_[1] == 0 || size_[2] == 0; }

private:
    unsigned dimensions_ = 1;
    bool rounds_up_ = false;
    bool shrinks_groups_ = false;
    Sizes size_;
    Sizes group_{};
    Sizes offset_{};
};

} // namespace clbuf
