#include "program.hpp"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <shellapi.h>

#include <clocale>
#include <cstdio>
#include <cstdlib>

namespace clbuf::os {

std::vector<std::string> start_program(int /*argc*/, char** /*argv*/) {
    // The console is shared with the shell, which gets its own code page back.
    static const UINT old_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    std::atexit([] { SetConsoleOutputCP(old_code_page); });
#ifdef _MSC_VER
    std::setlocale(LC_CTYPE, ".UTF-8"); // It decides how paths become narrow text and back.
#endif
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    // A crash ends the process at once, with no dialogue for anyone to wait on.
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);

    // The arguments of `main` have lost every character that the system's code page lacks.
    int count = 0;
    wchar_t** const wide = CommandLineToArgvW(GetCommandLineW(), &count);
    std::vector<std::string> arguments;
    for (int index = 1; index < count; ++index) {
        const std::u8string word = std::filesystem::path(wide[index]).u8string();
        arguments.emplace_back(word.begin(), word.end());
    }
    LocalFree(wide);
    return arguments;
}

const std::filesystem::path& own_program() {
    static const std::filesystem::path program = [] {
        constexpr DWORD longest_path = 32768;
        std::wstring name(longest_path, L'\0');
        name.resize(GetModuleFileNameW(nullptr, name.data(), longest_path));
        return name;
    }();
    return program;
}

void set_environment(const std::string& name, const std::optional<std::string>& value) {
    // An empty value removes the variable.
    _wputenv_s(std::filesystem::path(name).c_str(), std::filesystem::path(value.value_or("")).c_str());
}

std::string file_stamp(const std::filesystem::path& path) {
    // This does not open the file, which would make an editor's save fail.
    WIN32_FILE_ATTRIBUTE_DATA facts{};
    GetFileAttributesExW(path.c_str(), GetFileExInfoStandard, &facts);
    facts.ftLastAccessTime = {};
    return {reinterpret_cast<const char*>(&facts), sizeof facts};
}

bool errors_go_to_terminal() {
    const HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode = 0;
    return GetConsoleMode(errors, &mode) && SetConsoleMode(errors, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

SilentOutput::SilentOutput() : saved_(_dup(_fileno(stdout))) {
    std::fflush(stdout);
    const int nowhere = _open("NUL", _O_WRONLY);
    _dup2(nowhere, _fileno(stdout));
    _close(nowhere);
}

SilentOutput::~SilentOutput() {
    std::fflush(stdout);
    _dup2(saved_, _fileno(stdout));
    _close(saved_);
}

} // namespace clbuf::os
