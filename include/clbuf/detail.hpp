#pragma once

// Names that the public classes need in order to be declared. Applications have no use for them.

#include <clbuf/export.hpp>

#include <memory>

namespace clbuf::detail {

/// Lets the library's compiled code reach the state behind its public handles.
struct Access;

/// The state behind a Mapping or a Borrow.
class Loan;

/// Ends a loan, and logs any error, since a destructor cannot throw it.
struct CLBUF_API EndLoan {
    void operator()(Loan* loan) const noexcept;
};

using LoanHandle = std::unique_ptr<Loan, EndLoan>;

} // namespace clbuf::detail
