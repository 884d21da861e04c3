#pragma once

#include <clbuf/verify.hpp>

namespace clbuf::mesh::detail {

/// The mesh library's part of the self-test.
clbuf::detail::SelfTest self_test();

} // namespace clbuf::mesh::detail
