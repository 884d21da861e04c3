#pragma once

// For test programs that define OpenCL's entry points themselves.

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace clbuf::test {

/// The entry point of that name in the real library.
inline void* real_opencl(const char* name) {
#ifdef _WIN32
    static const HMODULE library = LoadLibraryW(L"OpenCL.dll");
    return reinterpret_cast<void*>(GetProcAddress(library, name));
#else
    return dlsym(RTLD_NEXT, name);
#endif
}

} // namespace clbuf::test

#define REAL(name) reinterpret_cast<decltype(&(name))>(clbuf::test::real_opencl(#name))
