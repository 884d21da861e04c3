#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clbuf::test {

template <class T>
std::string bytes_of(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// A version 1 .npy file with this header.
inline std::string npy_with_header(std::string header, std::string_view data) {
    header.append(63 - (10 + header.size()) % 64, ' ') += '\n';
    std::string file("\x93NUMPY\x01\x00", 8);
    file += {static_cast<char>(header.size()), static_cast<char>(header.size() >> 8)};
    return file.append(header).append(data);
}

/// A .npy file as NumPy writes it.
template <class T>
std::string npy(const std::string& descr, const std::string& shape, const std::vector<T>& values) {
    return npy_with_header("{'descr': " + descr + ", 'fortran_order': False, 'shape': " + shape + ", }",
                           bytes_of(values));
}

} // namespace clbuf::test
