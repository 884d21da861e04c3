#pragma once
#include <cstdlib>
inline size_t tune(const char* n, size_t d) {
    const char* v = getenv(n);
    return v ? (size_t)atol(v) : d;
}
