#include "kernel/macros.hpp"

#include "kernel/source_lines.hpp"

#include <algorithm>

namespace clbuf::detail {

bool can_spell(std::string_view name, const Words& pieces) {
    // Some file systems ignore case, and ASCII's two cases differ in this bit.
    const auto alike = [](char first, char second) { return (first | 0x20) == (second | 0x20); };
    std::vector<bool> spelled(name.size() + 1);
    spelled[0] = true;
    for (std::size_t at = 0; at < name.size(); ++at) {
        if (!spelled[at]) {
            continue;
        }
        spelled[at + 1] = spelled[at + 1] || name[at] == ' ';
        for (const std::string_view piece : pieces) {
            if (std::ranges::equal(piece, name.substr(at, piece.size()), alike)) {
                spelled[at + piece.size()] = true;
            }
        }
    }
    return spelled.back();
}

void Macros::define(std::string_view definition) {
    const std::string_view name = leading_word(definition);
    bodies_.emplace(name, definition.substr(name.size()));
}

std::vector<std::string_view> Macros::bodies_of(std::string_view name) const {
    std::vector<std::string_view> found;
    for (auto [each, end] = bodies_.equal_range(name); each != end; ++each) {
        found.emplace_back(each->second);
    }
    return found;
}

std::vector<std::string_view> Macros::all_bodies() const {
    std::vector<std::string_view> all;
    for (const auto& [name, body] : bodies_) {
        all.emplace_back(body);
    }
    return all;
}

std::vector<std::string_view> Macros::reach(std::string_view code) const {
    std::vector<std::string_view> texts{code};
    Words seen;
    const auto see = [&](std::string_view word) {
        if (seen.insert(word).second) {
            std::ranges::copy(bodies_of(word), std::back_inserter(texts));
        }
    };
    bool pastes = false;
    for (std::size_t next = 0; next < texts.size();) {
        const std::string_view text = texts[next++];
        pastes = pastes || text.find("##") != std::string_view::npos;
        std::ranges::for_each(tokens_of(text), see);
        // Pasting can make the name of a macro that is written nowhere in these texts.
        if (pastes && next == texts.size()) {
            for (const auto& [name, body] : bodies_) {
                if (can_spell(name, seen)) {
                    see(name);
                }
            }
        }
    }
    return texts;
}

Words Macros::leading_to(Words words) const {
    for (std::vector<std::string_view> unvisited(words.begin(), words.end()); !unvisited.empty();) {
        const std::string_view word = unvisited.back();
        unvisited.pop_back();
        for (const auto& [name, body] : bodies_) {
            if (body.find(word) != std::string::npos && std::ranges::count(tokens_of(body), word) > 0 &&
                words.insert(name).second) {
                unvisited.emplace_back(name);
            }
        }
    }
    return words;
}

} // namespace clbuf::detail
