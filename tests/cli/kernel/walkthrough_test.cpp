#include "outcomes.hpp"
#include "support/files.hpp"

#include <iterator>
#include <sstream>

TEST_CASE("the commands in docs/kernel-loop.md print what it shows") {
    const clbuf::test::TempFolder folder;
    create_directory(folder.path() / "tools");
    std::filesystem::copy(CLBUF_SOURCE_DIR "/tools/examples", folder.path() / "tools/examples",
                          std::filesystem::copy_options::recursive);
    std::istringstream page(clbuf::test::read_file(CLBUF_SOURCE_DIR "/docs/kernel-loop.md"));
    std::string printed;
    int lines_checked = 0;
    for (std::string line; std::getline(page, line);) {
        if (constexpr std::string_view prompt = "$ clbuf"; line.starts_with(prompt)) {
            std::istringstream arguments(line.substr(prompt.size()));
            std::vector<std::string> words{clbuf::test::clbuf_command()};
            words.insert(words.end(), std::istream_iterator<std::string>(arguments), {});
            const auto log = folder.write("log", "");
            clbuf::test::start_program(words, {.folder = folder.path(), .output = log}).wait();
            printed = clbuf::test::read_file(log);
            REQUIRE_FALSE(printed.empty());
        } else if (line == "```") {
            printed.clear();
        } else if (!printed.empty()) {
            INFO("'", line, "' is missing from: ", printed);
            CHECK(printed.find(line.substr(0, line.find("..."))) != std::string::npos);
            ++lines_checked;
        }
    }
    CHECK(lines_checked > 10);
}
