#include "algorithm/checks.hpp"

#include <clbuf/error.hpp>

#include <spdlog/fmt/fmt.h>

namespace clbuf::detail {

std::string Operand::describe() const {
    return view.name().empty() ? fmt::format("the {}", role) : fmt::format("the {} '{}'", role, view.name());
}

void Checks::refuse(std::string_view reason) const {
    throw ArgumentError(fmt::format("{}: {}", function, reason));
}

void Checks::element_size(Operand operand, std::size_t expected) const {
    if (operand.view.element_size() != expected) {
        refuse(fmt::format("{} must have element size {}, not {}", operand.describe(), expected,
                           operand.view.element_size()));
    }
}

void Checks::count(Operand operand, std::size_t expected, Operand source) const {
    if (operand.view.count() != expected) {
        refuse(fmt::format("{} must have {} elements to match {}, not {}", operand.describe(), expected,
                           source.describe(), operand.view.count()));
    }
}

void Checks::apart(Operand first, Operand second) const {
    if (first.view.context() != second.view.context()) {
        refuse(fmt::format("{} and {} belong to different contexts", first.describe(), second.describe()));
    }
    if (first.view.overlaps(second.view)) {
        refuse(fmt::format("{} and {} overlap", first.describe(), second.describe()));
    }
}

void Checks::computable(Operand operand) const {
    if (operand.view.type().scalar == Scalar::float64 && !operand.view.context().device().fp64) {
        refuse(fmt::format("{} needs double precision, which {} lacks", operand.describe(),
                           operand.view.context().device().name));
    }
}

} // namespace clbuf::detail
