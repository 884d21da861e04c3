#include "messages.hpp"

#include <algorithm>
#include <cctype>
#include <iostream>

namespace clbuf::cli {
namespace {

std::string without_controls(std::string text, std::string_view allowed) {
    const auto is_banned = [&](char byte) {
        return std::iscntrl(static_cast<unsigned char>(byte)) != 0 && allowed.find(byte) == std::string_view::npos;
    };
    std::ranges::replace_if(text, is_banned, '?');
    return text;
}

} // namespace

std::string printable(std::string text) {
    return without_controls(std::move(text), "");
}

void tell(std::string message) {
    std::cerr << without_controls(std::move(message), "\n\t") + '\n';
}

std::string lower_case(std::string text) {
    std::ranges::transform(text, text.begin(),
                           [](unsigned char byte) { return static_cast<char>(std::tolower(byte)); });
    return text;
}

} // namespace clbuf::cli
