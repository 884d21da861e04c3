#include "outcomes.hpp"
#include "support/files.hpp"

#include <sstream>

TEST_CASE("the commands in docs/kernel-loop.md print what it shows") {
    const clbuf::test::TempFolder folder;
    std::filesystem::create_directory_symlink(CLBUF_SOURCE_DIR "/tools", folder.path() / "tools");
    const std::string command = std::filesystem::absolute(std::getenv("CLBUF_COMMAND"));
    std::istringstream page(clbuf::test::read_file(CLBUF_SOURCE_DIR "/docs/kernel-loop.md"));
    std::string printed;
    int lines_checked = 0;
    for (std::string line; std::getline(page, line);) {
        if (constexpr std::string_view prompt = "$ clbuf"; line.starts_with(prompt)) {
            line.replace(0, prompt.size(), R"(cd "$0" && "$1" 2>&1)");
            printed = clbuf::test::run_program({"sh", "-c", line, folder.path(), command}).out;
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
