#pragma once

#include <clbuf/mesh/threads.hpp>

namespace clbuf::test {

/// Sets the thread limit until the end of the scope.
class ScopedThreadLimit {
public:
    explicit ScopedThreadLimit(unsigned most) { mesh::limit_threads(most); }
    ScopedThreadLimit(const ScopedThreadLimit&) = delete;
    ScopedThreadLimit& operator=(const ScopedThreadLimit&) = delete;
    ~ScopedThreadLimit() { mesh::limit_threads(std::nullopt); }
};

} // namespace clbuf::test
