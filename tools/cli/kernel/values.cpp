#include "values.hpp"

#include "../messages.hpp"
#include "array_files.hpp"
#include "counts.hpp"
#include "image_input.hpp"
#include "literals.hpp"
#include "source_text.hpp"

#include <algorithm>
#include <random>

namespace clbuf::cli {
namespace {

constexpr std::string_view memory_forms =
    "FILE.npy, zeros:N, iota:N, random:N, like:NAME, null, a list such as 1,2,3 or [1], or vertices:, triangles:, "
    "normals:, bvh:, ring_starts:, ring_vertices: or boundary: and a mesh file";
constexpr std::string_view image_forms =
    "image:FILE.npy, image:FILE.png, image:zeros:HxWxC, image:random:HxWxC or like:NAME";

std::string_view forms_for(const Parameter& parameter) {
    if (parameter.space == AddressSpace::none) {
        return parameter.is_sampler ? "sampler:nearest or sampler:linear" : "a number, or count:NAME";
    }
    return parameter.is_image() ? image_forms : parameter.space == AddressSpace::local ? "local:N" : memory_forms;
}

bool is_generator(std::string_view word) {
    return word == "zeros" || word == "iota" || word == "random" || word == "like";
}

/// Takes a prefix off `text`, and says whether it was there.
bool take_prefix(std::string_view& text, std::string_view prefix) {
    const bool has_it = text.starts_with(prefix);
    text.remove_prefix(has_it ? prefix.size() : 0);
    return has_it;
}

/// Takes "image:" off `text`, and any word after it that says which calls use the image. Returns the kinds of those.
std::set<char> take_image_prefix(std::string_view& text) {
    take_prefix(text, "image:");
    return take_prefix(text, "normalized:") ? std::set{'f'}
           : take_prefix(text, "integer:")  ? std::set{'i', 'u'}
                                            : std::set<char>{};
}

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
    take_image_prefix(value);
    take_type(value);
    if (const auto [head, tail] = at_colon(value); is_mesh_part(head)) {
        return tail;
    }
    return is_array_file(value) ? std::optional<std::filesystem::path>(value) : std::nullopt;
}

Values::Values(const Context& context, KernelInfo kernel, const RunJob& job, const Context& for_meshes)
    : context_(context), kernel_(std::move(kernel)), job_(job), meshes_(for_meshes) {
    for (const auto& [name, value] : job.values) {
        parameter(name);
    }
    for (const Parameter& each : kernel_.parameters) {
        if (!job.values.contains(each.name)) {
            reject<UsageError>("kernel {} needs {}=VALUE, where VALUE is {}", kernel_.signature(), each.name,
                               forms_for(each));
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

bool Values::is_null(const Parameter& parameter) const {
    return (parameter.space == AddressSpace::global || parameter.space == AddressSpace::constant) &&
           !parameter.is_image() && job_.values.at(parameter.name) == "null";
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
        if (is_null(target) || target.is_sampler || target.space == AddressSpace::local) {
            reject<UsageError>("it is given no array, so nothing can take its size");
        }
        const std::string& text = job_.values.at(target.name);
        return target.is_image() ? make_image(target, text) : Input(target, make_array(target, text));
    });
    return inputs_.emplace(name, std::move(made)).first->second;
}

std::size_t Values::local_count(const Parameter& local) {
    return about(local, [&] {
        const auto [head, tail] = at_colon(job_.values.at(local.name));
        if (head != "local") {
            reject<UsageError>("it takes local:N, where N counts values of its type");
        }
        return count(tail);
    });
}

Sampler Values::sampler(const Parameter& parameter) const {
    return about(parameter, [&] { return parse_sampler(job_.values.at(parameter.name)); });
}

std::size_t Values::count(std::string_view text) {
    return evaluate_count(text, [this](std::string_view word) { return term(word); });
}

std::size_t Values::term(std::string_view text) {
    const auto [head, tail] = at_colon(text);
    if (head == "count" || head == "size") {
        const Shape& extent = input(tail).extent;
        return head == "count" ? extent.front() : volume(extent);
    }
    if (head == "width" || head == "height" || head == "depth") {
        const Shape& extent = input(tail).extent;
        const std::size_t from_last = head == "width" ? 0 : head == "height" ? 1 : 2;
        return from_last < extent.size() ? extent.rbegin()[static_cast<std::ptrdiff_t>(from_last)] : 1;
    }
    if (text == "group" || text == "group0" || text == "group1" || text == "group2") {
        return text == "group" ? volume(group()) : group()[text.back() - '0'];
    }
    if (text == "groups") {
        Shape groups = axes("--global", job_.global);
        std::ranges::transform(groups, group(), groups.begin(), [](std::size_t items, std::size_t size) {
            return items / size + (items % size != 0 ? 1 : 0);
        });
        return volume(groups);
    }
    return parse_count(text);
}

Shape Values::axes(const std::string& option, std::string_view text) {
    if (!started_.insert(option).second) {
        reject<UsageError>("{} depends on itself", option);
    }
    Shape sizes = counts(text);
    sizes.resize(3, 1);
    started_.erase(option);
    return sizes;
}

Shape Values::group() {
    Shape sizes = job_.local.empty() ? Shape(kernel_.required_group.begin(), kernel_.required_group.end())
                                     : axes("--local", job_.local);
    if (volume(sizes) == 0) {
        reject<UsageError>("the size of the work-groups is not known; give --local, or --sweep local=...");
    }
    return sizes;
}

Shape Values::counts(std::string_view text) {
    const bool x_separates = text.find_first_of(":,") == std::string_view::npos && !text.starts_with("0x");
    Shape shape;
    for (const std::string_view length : split_at(text, x_separates ? "x" : ",")) {
        shape.push_back(count(length));
    }
    return shape;
}

Input Values::make_image(const Parameter& target, std::string_view text) {
    std::set<char> calls = take_image_prefix(text);
    if (calls.empty()) {
        calls = SourceText(job_).pixel_calls(job_.kernel, target.name);
    }
    const std::optional<Layout> lane = take_type(text);
    const auto [head, tail] = at_colon(text);
    Array pixels;
    if (head == "like") {
        const Array& model = input(tail).array;
        pixels = generate(target, lane.value_or(model.item), 1, head, model.shape);
    } else if (is_generator(head)) {
        const Layout widest = Layout::number(calls.empty() || calls.contains('f') ? 'f' : *calls.begin(), 4);
        pixels = generate(target, lane.value_or(widest), 1, head, counts(tail));
    } else if (is_array_file(text)) {
        pixels = read_array(text, context_.device().max_allocation);
    } else {
        reject<UsageError>("'{}' is not one of: {}", job_.values.at(target.name), image_forms);
    }
    return image_input(context_, target, std::move(pixels), calls);
}

Array Values::make_array(const Parameter& target, std::string_view text) {
    if (text.starts_with("image:") || text.starts_with("sampler:")) {
        reject<UsageError>("it takes {}, not '{}'", forms_for(target), text);
    }
    std::optional<Layout> lane = take_type(text);
    if (!lane) {
        lane = lane_layout(target);
    }
    const auto [head, tail] = at_colon(text);
    if (is_mesh_part(head)) {
        return meshes_.make(head, tail, require_lane(lane, target, text));
    }
    if (is_array_file(text)) {
        return read_array(text, context_.device().max_allocation);
    }
    if (is_generator(head)) {
        const Layout item = head == "iota" || head == "random"
                                ? require_lane(lane, target, text)
                                : lane.value_or(Layout::opaque(std::max<std::size_t>(target.type.size, 1)));
        const std::size_t lanes = target.type.is_struct() ? target.type.size / item.size : target.type.lanes;
        return generate(target, item, lanes, head, head == "like" ? input(tail).extent : counts(tail));
    }
    if (target.space != AddressSpace::none) {
        if (text.find_first_of(",[") == std::string_view::npos) {
            reject<UsageError>("'{}' is not one of: {}", text, memory_forms);
        }
        return parse_numbers(text, require_lane(lane, target, text));
    }
    const bool is_count = !head.empty() || text.find("group") != std::string_view::npos;
    Array numbers = parse_numbers(is_count ? std::to_string(count(text)) : text, require_lane(lane, target, text));
    // As in OpenCL C, one number fills a vector.
    const std::string first = numbers.items() == 1 ? numbers.bytes : "";
    while (!first.empty() && numbers.shape.front() < target.type.lanes) {
        numbers.bytes += first;
        ++numbers.shape.front();
    }
    return numbers;
}

Array Values::generate(const Parameter& target, const Layout& item, std::size_t lanes, std::string_view kind,
                       Shape extent) const {
    const std::size_t length = volume(extent);
    Array array{item, std::move(extent)};
    if (lanes > 1) {
        array.shape.push_back(lanes);
    }
    const std::size_t bytes = volume(array.shape, item.size);
    if (const std::size_t limit = context_.device().max_allocation; bytes > limit) {
        reject("{} bytes exceed the device's limit of {}", bytes, limit);
    }
    array.bytes.resize(bytes);
    if (kind == "iota") {
        fill_numbers(array, [](std::size_t index, auto) { return index; });
    } else if (kind == "random") {
        fill_random(array, target.name, length);
    }
    return array;
}

} // namespace clbuf::cli
