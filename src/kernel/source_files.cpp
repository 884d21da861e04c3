#include "kernel/source_files.hpp"

#include "base/text.hpp"

#include <cerrno>
#include <fstream>
#include <system_error>

namespace clbuf::detail {
namespace {

namespace fs = std::filesystem;

std::string plain_lines(std::string_view text, const fs::path& path) {
    if (text.find('\0') != std::string_view::npos) {
        fail("'{}' holds zero bytes, so it is UTF-16 or not text; save it as UTF-8", path.string());
    }
    text.remove_prefix(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    std::string lines;
    for (std::size_t end = text.find('\r'); end != std::string_view::npos; end = text.find('\r')) {
        lines.append(text.substr(0, end)) += '\n';
        text.remove_prefix(end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
    }
    lines += text;
    return lines.ends_with('\n') ? lines : lines + '\n';
}

} // namespace

SourceFile SourceFinder::main_file() {
    if (!recipe_.in_memory) {
        tried_.push_back(recipe_.file);
        return read(recipe_.file);
    }
    if (auto file = from_memory(recipe_.file)) {
        return std::move(*file);
    }
    std::vector<std::string> names;
    for (const auto& [path, text] : recipe_.options.sources.front().files()) {
        names.push_back(path);
    }
    fail("there is no '{}' among the sources in memory, which are: {}", recipe_.file.string(), joined(names, ", "));
}

std::optional<SourceFile> SourceFinder::included(const fs::path& name, const SourceFile& includer) {
    if (name.is_absolute()) {
        return from_disk(name);
    }
    auto found = includer.embedded_as ? from_memory(includer.embedded_as->parent_path() / name)
                                      : from_disk(includer.path.parent_path() / name);
    for (const fs::path& folder : recipe_.options.include_folders) {
        if (!found) {
            found = from_disk(folder / name);
        }
    }
    return found ? found : from_memory(name);
}

SourceFile SourceFinder::read(const fs::path& path) const {
    const fs::path whole = recipe_.base / path;
    std::error_code error;
    const std::size_t size = fs::file_size(whole, error);
    if (error) {
        fail("cannot read '{}': {}", path.string(), error.message());
    }
    if (size > largest_source) {
        fail("cannot read '{}': it is larger than the limit of {}", path.string(), byte_size(largest_source));
    }
    std::ifstream stream(whole, std::ios::binary);
    if (!stream) {
        fail("cannot read '{}': {}", path.string(), std::generic_category().message(errno));
    }
    std::string bytes(size, '\0');
    bytes.resize(stream.read(bytes.data(), static_cast<std::streamsize>(size)).gcount());
    return {path, std::nullopt, fs::weakly_canonical(whole, error).string(), plain_lines(bytes, path)};
}

std::optional<SourceFile> SourceFinder::from_disk(const fs::path& path) {
    tried_.push_back(path);
    std::error_code ignored;
    return fs::is_regular_file(recipe_.base / path, ignored) ? std::optional(read(path)) : std::nullopt;
}

std::optional<SourceFile> SourceFinder::from_memory(const fs::path& path) {
    const fs::path normal = path.lexically_normal();
    for (const fs::path& folder : recipe_.kernel_folders) {
        if (auto stand_in = from_disk(folder / normal)) {
            stand_in->embedded_as = normal;
            return stand_in;
        }
    }
    const std::vector<Sources>& sets = recipe_.options.sources;
    for (std::size_t set = 0; set <= sets.size(); ++set) {
        const auto& files = (set < sets.size() ? sets[set] : builtin_kernels()).files();
        if (const auto found = files.find(normal.generic_string()); found != files.end()) {
            return SourceFile{normal, normal, found->first, plain_lines(found->second, normal)};
        }
    }
    return std::nullopt;
}

} // namespace clbuf::detail
