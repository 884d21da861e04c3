#include "whole_file.hpp"

#include "messages.hpp"

#include <clbuf/os.hpp>
#include <clbuf/replace_file.hpp>

#include <algorithm>
#include <system_error>

namespace clbuf::cli {
namespace {

[[noreturn]] void fail_writing(const std::filesystem::path& path, std::error_code error) {
    throw std::system_error(error, "cannot write " + path.string());
}

/// Through a symbolic link, it is the link's target that is replaced.
std::filesystem::path real_destination(const std::filesystem::path& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path));
}

} // namespace

void require_writable(const std::filesystem::path& path) {
    const bool is_there = exists(path);
    if (is_there && !is_regular_file(path)) {
        fail_writing(path, make_error_code(is_directory(path) ? std::errc::is_a_directory : std::errc::not_supported));
    }
    std::error_code refusal = is_there ? os::write_refusal(path) : std::error_code();
    refusal = refusal ? refusal : os::write_refusal(real_destination(path).parent_path() / ".");
    if (refusal) {
        fail_writing(path, refusal);
    }
}

bool is_same_file(const std::filesystem::path& first, const std::filesystem::path& second) {
    std::error_code missing;
    const auto first_place = weakly_canonical(absolute(first, missing), missing);
    return equivalent(first, second, missing) ||
           (!first_place.empty() && first_place == weakly_canonical(absolute(second, missing), missing));
}

std::string extension_of(const std::filesystem::path& path) {
    return lower_case(path.extension().string());
}

void check_output(std::string_view option, const std::string& path, std::initializer_list<std::string_view> extensions,
                  std::span<const std::string> inputs) {
    if (extensions.size() > 0 && std::ranges::count(extensions, extension_of(path)) == 0) {
        std::string choices;
        for (const std::string_view extension : extensions) {
            choices.append(choices.empty() ? "" : " or ").append(extension);
        }
        throw UsageError(fmt::format("{} {}: the name must end in {}", option, path, choices));
    }
    for (const std::string& input : inputs) {
        if (is_same_file(input, path)) {
            throw UsageError(fmt::format("{} {} would overwrite the input {}", option, path, input));
        }
    }
    require_writable(path);
}

void write_whole(const std::filesystem::path& path, std::string_view bytes) {
    require_writable(path);
    replace_file(path, bytes);
}

void write_whole_with(const std::filesystem::path& path,
                      const std::function<void(const std::filesystem::path&)>& write) {
    require_writable(path);
    replace_file_with(path, write);
}

} // namespace clbuf::cli
