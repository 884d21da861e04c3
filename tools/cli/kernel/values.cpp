#include "values.hpp"

#include "../messages.hpp"
#include "literals.hpp"
#include "npy.hpp"

#ifdef CLBUF_HAS_MESH
#include <clbuf/mesh/read.hpp>
#endif

#include <algorithm>
#include <cstring>
#include <random>

namespace clbuf::cli {
namespace {

constexpr std::string_view memory_forms =
    "FILE.npy, zeros:N, iota:N, random:N, like:NAME, a list such as 1,2,3 or [1], vertices:MESH or triangles:MESH";

/// The parts of "head:tail". Without a colon, the head is empty.
std::pair<std::string_view, std::string_view> at_colon(std::string_view text) {
    const std::size_t colon = text.find(':');
    return {text.substr(0, colon == std::string_view::npos ? 0 : colon), text.substr(colon + 1)};
}

/// Takes a leading "float:" or the like off `text`.
std::optional<Layout> take_type(std::string_view& text) {
    const auto [head, tail] = at_colon(text);
    for (auto scalar = static_cast<int>(Scalar::int8); scalar <= static_cast<int>(Scalar::float64); ++scalar) {
        if (const ValueType type = ValueType::of(static_cast<Scalar>(scalar)); type.name() == head) {
            text = tail;
            return lane_layout(type);
        }
    }
    return std::nullopt;
}

const Layout& require_lane(const std::optional<Layout>& lane, const Parameter& target, std::string_view text) {
    if (!lane) {
        reject<UsageError>("only the size of {} is known; say what it holds, as in float:{}, or give a .npy file",
                           target.type_name, text);
    }
    if (lane->type_name() == "float16") {
        reject<UsageError>("half values come from a .npy file, zeros:N or like:NAME");
    }
    return *lane;
}

/// Sets each of a plain array's numbers to `make(index, zero of its type)`.
template <class Make>
void fill_numbers(Array& array, const Make& make) {
    with_number_type(array.item.fields.front().kind, array.item.size, [&](auto zero) {
        for (std::size_t index = 0, count = array.items(); index < count; ++index) {
            const auto value = static_cast<decltype(zero)>(make(index, zero));
            std::memcpy(&array.bytes[index * sizeof value], &value, sizeof value);
        }
    });
}

/// Floats in [0, 1), and integers below the array's length, so that they can serve as indices.
/// The standard fixes this generator's output, so one name gives the same numbers everywhere.
void fill_random(Array& array, std::string_view name, std::size_t length) {
    std::seed_seq seed(name.begin(), name.end());
    std::mt19937_64 bits(seed);
    fill_numbers(array, [&]<class T>(std::size_t, T) {
        constexpr int digits = std::numeric_limits<T>::digits;
        if constexpr (std::is_floating_point_v<T>) {
            return static_cast<T>(bits() >> (64 - digits)) / static_cast<T>(std::uint64_t{1} << digits);
        } else {
            return bits() % std::min<std::uint64_t>(length, std::uint64_t{1} << std::min(digits, 63));
        }
    });
}

Array mesh_rows([[maybe_unused]] std::string_view part, [[maybe_unused]] const std::filesystem::path& file,
                [[maybe_unused]] const Layout& lane) {
#ifdef CLBUF_HAS_MESH
    const mesh::Mesh mesh = mesh::read_mesh(file);
    const bool vertices = part == "vertices";
    if (vertices != (lane.fields.front().kind == 'f') || lane.size < 4) {
        reject("a mesh's {} do not fit in {}", part, lane.type_name());
    }
    Array array{lane, {vertices ? mesh.vertices.size() : mesh.triangles.size(), 3}};
    array.bytes.resize(volume(array.shape, lane.size));
    fill_numbers(array, [&](std::size_t index, auto) {
        return vertices ? mesh.vertices[index / 3][index % 3] : mesh.triangles[index / 3][index % 3];
    });
    return array;
#else
    reject("this clbuf was built without the mesh library");
#endif
}

/// Runs `work`, and puts the parameter before the message of what it throws.
template <class Work>
auto about(const Parameter& parameter, const Work& work) {
    const auto worded = [&](const std::exception& error) {
        return fmt::format("parameter '{}': {}", parameter.declaration(), error.what());
    };
    try {
        return work();
    } catch (const UsageError& error) {
        throw UsageError(worded(error));
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(worded(error));
    }
}

} // namespace

std::optional<std::filesystem::path> file_named_by(std::string_view value) {
    take_type(value);
    if (const auto [head, tail] = at_colon(value); head == "vertices" || head == "triangles") {
        return tail;
    }
    return value.ends_with(".npy") || value.ends_with(".NPY") ? std::optional<std::filesystem::path>(value)
                                                              : std::nullopt;
}

Values::Values(KernelInfo kernel, const Assignments& given, std::size_t limit)
    : kernel_(std::move(kernel)), given_(given), limit_(limit) {
    for (const auto& [name, value] : given) {
        parameter(name);
    }
    for (const Parameter& each : kernel_.parameters) {
        if (!given.contains(each.name)) {
            reject<UsageError>("kernel {} needs {}=VALUE, where VALUE is {}", kernel_.signature(), each.name,
                               each.space == AddressSpace::none    ? "a number, or count:NAME"
                               : each.space == AddressSpace::local ? "local:N"
                                                                   : memory_forms);
        }
    }
}

const Parameter& Values::parameter(std::string_view name) const {
    const auto found = std::ranges::find(kernel_.parameters, name, &Parameter::name);
    if (found == kernel_.parameters.end()) {
        reject<UsageError>("there is no parameter '{}' in {}", name, kernel_.signature());
    }
    return *found;
}

const Input& Values::input(std::string_view name) {
    if (const auto found = inputs_.find(name); found != inputs_.end()) {
        return found->second;
    }
    const Parameter& target = parameter(name);
    Input made = about(target, [&] {
        if (!started_.insert(target.name).second) {
            reject<UsageError>("its size depends on itself");
        }
        if (target.type.size == 0 && target.type_name != "void") {
            reject("clbuf has no images or samplers");
        }
        return Input(target, make_array(target, given_.at(target.name)));
    });
    return inputs_.emplace(name, std::move(made)).first->second;
}

std::size_t Values::local_count(const Parameter& local) {
    return about(local, [&] {
        const auto [head, tail] = at_colon(given_.at(local.name));
        if (head != "local") {
            reject<UsageError>("it takes local:N, where N counts values of its type");
        }
        return count(tail);
    });
}

std::size_t Values::count(std::string_view text) {
    const auto [head, tail] = at_colon(text);
    if (head == "count" || head == "size") {
        const Shape& extent = input(tail).extent;
        return head == "count" ? extent.front() : volume(extent);
    }
    return parse_count(text);
}

Shape Values::counts(std::string_view text) {
    const bool x_separates = text.find_first_of(":,") == std::string_view::npos && !text.starts_with("0x");
    Shape shape;
    for (const std::string_view length : split_at(text, x_separates ? "x" : ",")) {
        shape.push_back(count(length));
    }
    return shape;
}

Array Values::make_array(const Parameter& target, std::string_view text) {
    std::optional<Layout> lane = take_type(text);
    if (!lane) {
        lane = lane_layout(target);
    }
    const auto [head, tail] = at_colon(text);
    if (const auto file = file_named_by(text)) {
        return *file == text ? read_npy(*file, limit_) : mesh_rows(head, *file, require_lane(lane, target, text));
    }
    if (head == "zeros" || head == "iota" || head == "random" || head == "like") {
        return generate(target, lane, head, tail);
    }
    if (target.space != AddressSpace::none) {
        if (text.find_first_of(",[") == std::string_view::npos) {
            reject<UsageError>("'{}' is not one of: {}", text, memory_forms);
        }
        return parse_numbers(text, require_lane(lane, target, text));
    }
    const bool is_count = head == "count" || head == "size";
    Array numbers = parse_numbers(is_count ? std::to_string(count(text)) : text, require_lane(lane, target, text));
    // As in OpenCL C, one number fills a vector.
    const std::string first = numbers.items() == 1 ? numbers.bytes : "";
    while (!first.empty() && numbers.shape.front() < target.type.lanes) {
        numbers.bytes += first;
        ++numbers.shape.front();
    }
    return numbers;
}

Array Values::generate(const Parameter& target, const std::optional<Layout>& lane, std::string_view kind,
                       std::string_view size) {
    Array array{lane.value_or(Layout::opaque(std::max<std::size_t>(target.type.size, 1)))};
    array.shape = kind == "like" ? input(size).extent : counts(size);
    const std::size_t length = volume(array.shape);
    if (const std::size_t lanes = target.type.is_struct() ? target.type.size / array.item.size : target.type.lanes;
        lanes > 1) {
        array.shape.push_back(lanes);
    }
    const std::size_t bytes = volume(array.shape, array.item.size);
    if (bytes > limit_) {
        reject("{} bytes exceed the device's limit of {}", bytes, limit_);
    }
    array.bytes.resize(bytes);
    if (kind == "iota" || kind == "random") {
        require_lane(lane, target, given_.at(target.name));
        kind == "iota" ? fill_numbers(array, [](std::size_t index, auto) { return index; })
                       : fill_random(array, target.name, length);
    }
    return array;
}

} // namespace clbuf::cli
