#include "source_text.hpp"

#include "../whole_file.hpp"
#include "literals.hpp"

#include <algorithm>
#include <cctype>
#include <fstream>
#include <iterator>

namespace clbuf::cli {
namespace {

using Tokens = std::vector<std::string_view>;

/// Splits C into words and single signs, and leaves out blanks and comments.
Tokens tokens_of(std::string_view text) {
    const auto is_in_word = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
    Tokens tokens;
    while (!text.empty()) {
        std::size_t length = std::max<std::size_t>(std::ranges::find_if_not(text, is_in_word) - text.begin(), 1);
        if (text.starts_with("//") || text.starts_with("/*")) {
            const std::string_view end = text[1] == '/' ? "\n" : "*/";
            length = std::min(text.find(end, 2), text.size() - end.size()) + end.size();
        } else if (std::isspace(static_cast<unsigned char>(text.front())) == 0) {
            tokens.push_back(text.substr(0, length));
        }
        text.remove_prefix(length);
    }
    return tokens;
}

/// The tokens from a function's name to its closing brace. There are none if they do not hold its definition.
std::span<const std::string_view> definition_of(std::string_view function, const Tokens& tokens) {
    for (auto name = std::ranges::find(tokens, function); name != tokens.end();
         name = std::find(name + 1, tokens.end(), function)) {
        auto at = std::find_if(name, tokens.end(), [](auto token) { return token == "{" || token == ";"; });
        if (name != tokens.begin() && name[-1] == "void" && at != tokens.end() && *at == "{") {
            for (int depth = 1; depth > 0 && ++at != tokens.end();) {
                depth += *at == "{" ? 1 : *at == "}" ? -1 : 0;
            }
            return {name, at};
        }
    }
    return {};
}

/// Adds the kinds of the calls on an image or, if its name is empty, on any.
void add_pixel_calls(std::set<char>& kinds, std::span<const std::string_view> tokens, std::string_view image) {
    for (std::size_t at = 0; at + 2 < tokens.size(); ++at) {
        for (const std::string_view call : {"read_image", "write_image"}) {
            const std::string_view suffix = tokens[at].starts_with(call) ? tokens[at].substr(call.size()) : "";
            if ((suffix == "f" || suffix == "h" || suffix == "i" || suffix == "ui") && tokens[at + 1] == "(" &&
                (image.empty() || tokens[at + 2] == image)) {
                kinds.insert(suffix == "h" ? 'f' : suffix.front());
            }
        }
    }
}

} // namespace

SourceText::SourceText(const RunJob& job) {
    for (const std::filesystem::path& path : source_paths(job.file, job.build)) {
        if (std::filesystem::is_regular_file(path)) {
            std::ifstream file(path, std::ios::binary);
            files_.emplace_back(is_same_file(path, job.file) ? job.file : path,
                                std::string(std::istreambuf_iterator<char>(file), {}));
        }
    }
}

const SourceText::File* SourceText::find(const std::string& file) const {
    auto found = std::ranges::find_if(files_, [&](const auto& each) { return is_same_file(each.first, file); });
    if (found == files_.end()) {
        // Debug information drops the part of a path that it shares with the working folder.
        const std::string tail = fmt::format("/{}", std::filesystem::path(file).generic_string());
        found = std::ranges::find_if(
            files_, [&](const auto& each) { return absolute(each.first).generic_string().ends_with(tail); });
    }
    return found != files_.end() ? &*found : nullptr;
}

bool SourceText::is_within(std::string_view function, const std::string& file, std::size_t number) const {
    const File* const found = find(file);
    const Tokens tokens = found != nullptr ? tokens_of(found->second) : Tokens();
    const auto definition = definition_of(function, tokens);
    const auto line_of = [&](std::string_view token) -> std::size_t {
        return 1 + std::count(found->second.data(), token.data(), '\n');
    };
    return !definition.empty() && line_of(definition.front()) <= number && number <= line_of(definition.back());
}

SourceText::Line SourceText::line(const std::string& file, std::size_t number) const {
    const File* const found = find(file);
    if (found == nullptr) {
        return {file, number};
    }
    const std::vector<std::string_view> lines = split_at(found->second, "\n");
    const std::string_view text = number - 1 < lines.size() ? lines[number - 1] : "";
    return {found->first.string(), number, std::string(text.substr(0, text.find('\r')))};
}

std::set<char> SourceText::pixel_calls(std::string_view kernel, std::string_view parameter) const {
    std::set<char> own;
    std::set<char> all;
    for (const auto& [path, text] : files_) {
        const Tokens tokens = tokens_of(text);
        add_pixel_calls(own, definition_of(kernel, tokens), parameter);
        add_pixel_calls(all, tokens, "");
    }
    return own.empty() ? all : own;
}

bool mentions(std::string_view text, std::string_view name) {
    return std::ranges::count(tokens_of(text), name) > 0;
}

} // namespace clbuf::cli
