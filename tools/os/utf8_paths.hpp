#pragma once

// MinGW's `std::filesystem::path` reads narrow text as UTF-8, as it writes it. But before GCC 12.3 it read it as
// Latin-1 (GCC bug 95048). Programs get this file ahead of each of their own, to mend that for every conversion at
// once. The libraries must leave their host's standard library alone, so they call `os::to_path`.

#include <version>

#if defined(_WIN32) && defined(__GLIBCXX__) && _GLIBCXX_RELEASE == 12 && __GLIBCXX__ < 20230508

#include <codecvt>
#include <locale>

template <>
inline bool std::__str_codecvt_in_all(const char* first, const char* last, std::wstring& wide,
                                      const std::codecvt<wchar_t, char, std::mbstate_t>& /*facet*/) {
    std::mbstate_t state{};
    std::size_t taken = 0;
    return std::__str_codecvt_in(first, last, wide, std::codecvt_utf8_utf16<wchar_t>(), state, taken) &&
           first + taken == last;
}

#endif
