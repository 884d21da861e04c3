#include "oclgrind_log.hpp"

#include "../messages.hpp"
#include "literals.hpp"

#include <charconv>
#include <iterator>
#include <random>

namespace clbuf::cli {
namespace {

/// What lies between the first `start` and the next `end`, or the end of the text.
std::string_view between(std::string_view text, std::string_view start, std::string_view end) {
    const std::size_t found = text.find(start);
    text = found == std::string_view::npos ? "" : text.substr(found + start.size());
    return text.substr(0, text.find(end));
}

std::uint64_t leading_number(std::string_view text, int base) {
    std::uint64_t number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number, base);
    return number;
}

OclgrindMessage parse_message(std::string_view text) {
    const std::vector<std::string_view> lines = split_at(text, "\n");
    OclgrindMessage message{.headline = std::string(lines.front())};
    for (const std::string_view space : {"global", "local", "private"}) {
        if (const auto digits = between(message.headline, fmt::format("{} memory address 0x", space), " ");
            !digits.empty()) {
            message.space = space;
            message.address = leading_number(digits, 16);
        }
    }
    for (const std::string_view line : std::span(lines).subspan(1)) {
        // Instructions and source lines are indented further than the facts about them.
        if (line.starts_with("\t  ")) {
            message.is_about_image |= line.find("call ") != line.npos && line.find("%opencl.image") != line.npos;
        } else if (line.starts_with("\tAt line ")) {
            message.sites.push_back({std::string(between(line.substr(0, line.rfind(':')), ") of ", "\n")),
                                     leading_number(between(line, "At line ", " "), 10)});
        } else if (line.find("Global(") != line.npos) {
            message.work_items.emplace_back(between(line, "Global(", ")"));
        } else if (line.starts_with("\tOnly ") || (!line.empty() && line.front() != '\t')) {
            message.detail = line.substr(line.front() == '\t' ? 1 : 0);
        }
    }
    return message;
}

} // namespace

OclgrindLog::OclgrindLog() {
    std::random_device random;
    path_ = std::filesystem::temp_directory_path() / fmt::format("clbuf-debug-{:08x}{:08x}.log", random(), random());
}

OclgrindLog::~OclgrindLog() {
    file_.close();
    std::error_code ignored;
    std::filesystem::remove(path_, ignored);
}

void OclgrindLog::open() {
    file_.open(path_, std::ios::binary);
    if (!file_) {
        reject("Oclgrind did not start its log, '{}'", path_.string());
    }
    std::error_code ignored;
    std::filesystem::remove(path_, ignored);
}

std::vector<OclgrindMessage> OclgrindLog::read() {
    std::string fresh(std::istreambuf_iterator<char>(file_), {});
    std::erase(fresh, '\r');
    unread_ += fresh.empty() ? "\n\n" : fresh;
    // An empty line stands between messages.
    std::vector<OclgrindMessage> messages;
    std::size_t start = unread_.find_first_not_of('\n');
    for (std::size_t end = 0; (end = unread_.find("\n\n", start)) != std::string::npos;
         start = unread_.find_first_not_of('\n', end)) {
        messages.push_back(parse_message(std::string_view(unread_).substr(start, end - start)));
    }
    unread_.erase(0, start);
    return messages;
}

} // namespace clbuf::cli
