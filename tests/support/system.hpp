#pragma once

namespace clbuf::test {

/// For cases that need what Windows lacks, or MinGW's standard library does: forks, pipes with names, symbolic links.
#ifdef _WIN32
inline constexpr bool on_windows = true;
#else
inline constexpr bool on_windows = false;
#endif

} // namespace clbuf::test
