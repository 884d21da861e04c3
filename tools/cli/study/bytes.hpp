#pragma once

// Values as they lie in memory, for the journal and for MPI messages. Only the same program reads them back.

#include <cstdint>
#include <cstring>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace clbuf::cli {

template <class T>
concept PlainBytes = std::is_trivially_copyable_v<T>;

class ByteWriter {
public:
    template <PlainBytes T>
    ByteWriter& value(const T& value) {
        bytes_.append(reinterpret_cast<const char*>(&value), sizeof(T));
        return *this;
    }

    /// The length of a string, span or vector, and then its elements.
    template <class Range>
    ByteWriter& list(const Range& values) requires PlainBytes<typename Range::value_type> {
        value(std::uint64_t{values.size()});
        bytes_.append(reinterpret_cast<const char*>(values.data()), std::span(values).size_bytes());
        return *this;
    }

    const std::string& bytes() const noexcept { return bytes_; }

private:
    std::string bytes_;
};

/// Reads what a ByteWriter wrote. Throws `std::out_of_range` past the end.
class ByteReader {
public:
    explicit ByteReader(std::string bytes) : bytes_(std::move(bytes)) {}

    template <PlainBytes T>
    T value() {
        T value;
        std::memcpy(&value, take(1, sizeof(T)), sizeof(T));
        return value;
    }

    /// Gives a string or a vector.
    template <class List>
    List list() {
        const auto count = value<std::uint64_t>();
        const char* first = take(count, sizeof(typename List::value_type));
        List values(count, typename List::value_type{});
        if (count > 0) {
            std::memcpy(values.data(), first, std::span(values).size_bytes());
        }
        return values;
    }

    std::size_t offset() const noexcept { return offset_; }

private:
    const char* take(std::uint64_t count, std::size_t size) {
        if (count > (bytes_.size() - offset_) / size) {
            throw std::out_of_range("a record ends too soon");
        }
        offset_ += count * size;
        return bytes_.data() + offset_ - count * size;
    }

    std::string bytes_;
    std::size_t offset_ = 0;
};

inline std::uint64_t hash_of(std::string_view bytes) {
    return std::hash<std::string_view>()(bytes);
}

} // namespace clbuf::cli
