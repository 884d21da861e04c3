#pragma once

#include <clbuf/verify.hpp>

namespace clbuf::detail {

/// The core library's part of the self-test.
SelfTest core_self_test();

} // namespace clbuf::detail
