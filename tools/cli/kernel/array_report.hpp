#pragma once

#include "array.hpp"

namespace clbuf::cli {

/// The type, range, mean and first values: one line, and one more for each field of a record.
std::string summary(std::string_view name, const Array& array);

/// Floats agree if |a - b| <= absolute + relative * |b|, or if both are NaN. Integers must be equal.
struct Tolerance {
    double relative = 0;
    double absolute = 0;
};

struct Differences {
    std::size_t compared = 0;
    std::size_t count = 0;
    double largest = 0;
    /// A line for each of the first few.
    std::string first;

    /// Such as "3 of 100 values differ, by up to 0.5".
    std::string headline() const;
};

/// Throws if the two cannot be compared, because their types or lengths differ.
Differences differences(std::string_view name, const Array& actual, const Array& reference, Tolerance tolerance);

} // namespace clbuf::cli
