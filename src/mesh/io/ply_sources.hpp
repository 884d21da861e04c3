#pragma once

// The values in a chunk of a PLY, as text or as bytes, behind one interface.

#include "file_bytes.hpp"
#include "formats.hpp"
#include "ply_header.hpp"

#include <spdlog/fmt/fmt.h>

namespace clbuf::mesh::detail {

/// A record may span lines, but must then end one: that catches a missing value. A record on one line may go on past
/// its properties.
class PlyText {
public:
    explicit PlyText(const Scanner& text) : text_(text) {}

    static std::size_t least_size(PlyType /*type*/) { return 2; }
    std::size_t remaining() const { return text_.remaining(); }
    [[noreturn]] void fail(std::string_view message) const { text_.fail(message); }

    double coordinate(PlyType /*type*/) {
        next_value();
        return text_.real();
    }

    std::int64_t integer(PlyType /*type*/) {
        next_value();
        return text_.integer();
    }

    void skip(PlyType /*type*/, std::size_t count) {
        for (; count > 0; --count) {
            next_value();
            if (text_.word().empty()) {
                text_.fail_expecting("a value", {});
            }
        }
    }

    void begin_record() {
        text_.more();
        spans_lines_ = false;
    }

    void end_record() {
        if (spans_lines_ && text_.more_on_line()) {
            fail("the values up to here do not match the properties that the header declares");
        }
        text_.skip_line();
    }

    void end_chunk() { text_.expect_no_more_data(); }

private:
    void next_value() {
        if (!text_.more_on_line()) [[unlikely]] {
            text_.more();
            spans_lines_ = true;
        }
    }

    Scanner text_;
    bool spans_lines_ = false;
};

/// The value of an IEEE 754 number of 16 bits, or NaN if it is not finite.
inline double from_float16(std::uint16_t bits) {
    const int exponent = bits >> 10 & 31;
    const int fraction = bits & 1023;
    const double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
    return exponent == 31 ? std::nan("") : bits >> 15 == 0 ? size : -size;
}

/// Reads through a small window, so that the file is never in memory as a whole. Copy it only before it has read.
template <std::endian Order>
class PlyBytes {
public:
    PlyBytes(const FileBytes& file, std::size_t begin, std::size_t end) : file_(&file), window_end_(begin), end_(end) {}

    static std::size_t least_size(PlyType type) { return size_of(type); }
    std::size_t offset() const { return window_end_ - (last_ - at_); }
    std::size_t remaining() const { return end_ - offset(); }

    [[noreturn]] void fail(std::string_view message) const {
        throw FormatError(fmt::format("offset {}: {}", offset(), message));
    }

    [[gnu::always_inline]] double coordinate(PlyType type) {
        return type == PlyType::float32   ? take<float>()
               : type == PlyType::float64 ? take<double>()
               : type == PlyType::float16 ? from_float16(take<std::uint16_t>())
                                          : static_cast<double>(integer(type));
    }

    [[gnu::always_inline]] std::int64_t integer(PlyType type) {
        return type == PlyType::int32    ? take<std::int32_t>()
               : type == PlyType::uint8  ? take<std::uint8_t>()
               : type == PlyType::uint32 ? take<std::uint32_t>()
               : type == PlyType::int8   ? take<std::int8_t>()
               : type == PlyType::int16  ? take<std::int16_t>()
               : type == PlyType::uint16 ? take<std::uint16_t>()
                                         : take<std::int64_t>();
    }

    void skip(PlyType type, std::size_t count) { advance(size_of(type) * count); }
    void begin_record() {}
    void end_record() {}

    void end_chunk() {
        if (remaining() > 0 && (end_ < file_->size() || !is_padding(file_->part(offset(), remaining(), buffer_)))) {
            fail(fmt::format("the file holds {} bytes more than its header declares", remaining()));
        }
    }

private:
    [[gnu::always_inline]] const char* advance(std::size_t size) {
        if (size > static_cast<std::size_t>(last_ - at_)) [[unlikely]] {
            move_window(size);
        }
        return std::exchange(at_, at_ + size);
    }

    [[gnu::noinline]] void move_window(std::size_t least) {
        if (least > remaining()) {
            fail("the file is truncated");
        }
        constexpr std::size_t window_size = std::size_t{64} << 10;
        const std::string_view window = file_->part(offset(), std::clamp(window_size, least, remaining()), buffer_);
        window_end_ = offset() + window.size();
        at_ = window.data();
        last_ = at_ + window.size();
    }

    template <class T>
    [[gnu::always_inline]] T take() {
        return load<T, Order>(advance(sizeof(T)));
    }

    const FileBytes* file_;
    std::string buffer_;
    const char* at_ = nullptr;
    const char* last_ = nullptr;
    std::size_t window_end_;
    std::size_t end_;
};

} // namespace clbuf::mesh::detail
