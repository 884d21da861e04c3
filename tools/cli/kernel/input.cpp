#include "input.hpp"

#include <algorithm>

namespace clbuf::cli {
namespace {

/// Cuts each row of `from` bytes to its first `kept`, and adds `padding`.
std::string resized_rows(std::string_view bytes, std::size_t from, std::size_t kept, std::string_view padding) {
    std::string rows;
    rows.reserve(bytes.size() / from * (kept + padding.size()));
    for (std::size_t start = 0; start < bytes.size(); start += from) {
        rows.append(bytes.substr(start, kept)).append(padding);
    }
    return rows;
}

/// The shape in values of `size` bytes, if the array's last axes make up one such value, or if it is flat.
std::optional<Shape> extent_in(const Array& array, std::size_t size) {
    Shape extent = array.shape;
    std::size_t inner = array.item.size;
    for (; inner < size && extent.size() > 1; extent.pop_back()) {
        inner = volume({&extent.back(), 1}, inner);
    }
    if (inner == size) {
        return extent.empty() ? Shape{1} : extent;
    }
    const bool divides = array.shape.size() <= 1 && array.bytes.size() % size == 0;
    return divides ? std::optional(Shape{array.bytes.size() / size}) : std::nullopt;
}

} // namespace

Layout lane_layout(const ValueType& type) {
    const std::string name = ValueType::of(type.scalar).name();
    const char kind = type.is_floating_point() ? 'f' : name.starts_with('u') ? 'u' : 'i';
    return Layout::number(kind, ValueType::of(type.scalar).size);
}

std::optional<Layout> lane_layout(const Parameter& parameter) {
    if (parameter.resolved_name.substr(0, parameter.resolved_name.find_first_of("12348[")) == "half") {
        return Layout::number('f', 2);
    }
    return parameter.type.is_struct() ? std::nullopt : std::optional(lane_layout(parameter.type));
}

Input::Input(const Parameter& taken_as, Array given) : type(taken_as.type), array(std::move(given)) {
    if (type.size == 0) {
        type = ValueType::of(Scalar::uint8);
        extent = {array.bytes.size()};
        return;
    }
    if (const auto lane = lane_layout(taken_as)) {
        const std::string wanted = lane->type_name();
        if (array.item.is_record() || array.item.fields.front().type_name() != wanted) {
            reject("the array is {}, but {} needs {}; save a.astype('{}')", array.type_name(), taken_as.resolved_name,
                   wanted, wanted);
        }
    } else if (array.item.is_record() ? array.item.size != type.size : array.item.size > type.size) {
        reject("{} is {} bytes on the device, but the array's items are {} bytes{}", taken_as.resolved_name, type.size,
               array.item.size, array.item.is_record() ? "; align=True in a dtype pads it as C does" : "");
    }
    const bool is_packed =
        type.lanes == 3 && taken_as.resolved_name.ends_with('3') && (array.shape.size() < 2 || array.shape.back() != 4);
    row_size_ = is_packed ? type.size / 4 * 3 : type.size;
    padding_.resize(type.size - row_size_);
    const auto found = extent_in(array, row_size_);
    if (!found) {
        reject("the array is {}, whose rows do not make up a {} of {} bytes", array.type_name(), taken_as.resolved_name,
               row_size_);
    }
    extent = *found;
    if (taken_as.space == AddressSpace::none && volume(extent) != 1) {
        reject("it takes one {}, but was given {}", taken_as.resolved_name, volume(extent));
    }
}

Input::Input(const ImageLayout& layout, Array pixels, std::string padding)
    : type(layout.format.value_type()), extent(pixels.shape), array(std::move(pixels)), image(layout),
      row_size_(layout.format.pixel_bytes() - padding.size()), padding_(std::move(padding)) {
    extent.resize(layout.size.dimensions);
}

std::string Input::device_bytes() const {
    return padding_.empty() ? array.bytes : resized_rows(array.bytes, row_size_, row_size_, padding_);
}

Array Input::from_device(std::string bytes) const {
    return {array.item, array.shape,
            padding_.empty() ? std::move(bytes) : resized_rows(bytes, row_size_ + padding_.size(), row_size_, "")};
}

} // namespace clbuf::cli
