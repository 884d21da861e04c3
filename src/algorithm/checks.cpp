#include "algorithm/checks.hpp"

#include <clbuf/error.hpp>

#include <spdlog/fmt/fmt.h>

#include <limits>

namespace clbuf::detail {

std::string Operand::describe() const {
    return view.name().empty() ? fmt::format("the {}", role) : fmt::format("the {} '{}'", role, view.name());
}

void Checks::refuse(std::string_view reason) const {
    throw ArgumentError(fmt::format("{}: {}", function, reason));
}

void Checks::element_size(const Operand& operand, std::size_t expected) const {
    if (operand.view.element_size() != expected) {
        refuse(fmt::format("{} must have element size {}, not {}", operand.describe(), expected,
                           operand.view.element_size()));
    }
}

void Checks::count(const Operand& operand, std::size_t expected, const Operand& source) const {
    if (operand.view.count() != expected) {
        refuse(fmt::format("{} must have {} elements to match {}, not {}", operand.describe(), expected,
                           source.describe(), operand.view.count()));
    }
}

void Checks::apart(const Operand& first, const Operand& second) const {
    if (first.view.context() != second.view.context()) {
        refuse(fmt::format("{} and {} belong to different contexts", first.describe(), second.describe()));
    }
    if (first.view.overlaps(second.view)) {
        refuse(fmt::format("{} and {} overlap", first.describe(), second.describe()));
    }
}

void Checks::arithmetic(const Operand& operand) const {
    numbers(operand);
    if (operand.view.type().scalar == Scalar::float64 && !operand.view.context().device().fp64) {
        refuse(fmt::format("{} needs double precision, which {} lacks", operand.describe(),
                           operand.view.context().device().name));
    }
}

void Checks::countable(const Operand& operand) const {
    if (operand.view.count() > std::numeric_limits<std::uint32_t>::max()) {
        refuse(fmt::format("{} number {}, and the limit is 2^32 - 1", operand.describe(), operand.view.count()));
    }
}

void Checks::numbers(const Operand& operand) const {
    const ValueType& type = operand.view.type();
    if (type.is_struct() || type.lanes != 1 || type.size < 4) {
        refuse(fmt::format("{} must hold 32- or 64-bit numbers, not {}", operand.describe(), type.name()));
    }
}

void Checks::integers(const Operand& operand, std::size_t size) const {
    const ValueType& type = operand.view.type();
    if (!type.is_integer() || type.lanes != 1 || (size != 0 && type.size != size)) {
        refuse(fmt::format("{} must hold {}integers, not {}", operand.describe(),
                           size == 0 ? "" : fmt::format("{}-bit ", 8 * size), type.name()));
    }
}

void Checks::writable(const Operand& operand) const {
    if (operand.view.is_const()) {
        refuse(fmt::format("{} must not be const", operand.describe()));
    }
}

void Checks::takes_values_of(const Operand& output, const Operand& input) const {
    writable(output);
    if (output.view.type() != input.view.type()) {
        refuse(fmt::format("{} must hold {} to match {}, not {}", output.describe(), input.view.type().name(),
                           input.describe(), output.view.type().name()));
    }
}

void Checks::takes_elements_of(const Operand& output, const Operand& input) const {
    takes_values_of(output, input);
    element_size(output, input.view.element_size());
}

void Checks::has_room(const char* role, const RawOutput& output, std::size_t needed) const {
    const Operand operand{role, output.view()};
    if (output.buffer() == nullptr && operand.view.count() < needed) {
        refuse(fmt::format("there are {} results, but {} has only {} elements", needed, operand.describe(),
                           operand.view.count()));
    }
}

void Checks::host_values(const char* role, const ValueType& type, std::size_t size, std::size_t expected,
                         const Operand& input) const {
    if (type != input.view.type() || size != expected) {
        refuse(fmt::format("the {} must be {} x {} to match {}, not {} x {}", role, expected, input.view.type().name(),
                           input.describe(), size, type.name()));
    }
}

} // namespace clbuf::detail
