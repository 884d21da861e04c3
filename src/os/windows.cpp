#include "os/os.hpp"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <aclapi.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <mutex>
#include <thread>
#include <vector>

namespace clbuf::os {
namespace {

constexpr DWORD shared_with_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

using Handle = std::unique_ptr<void, decltype([](HANDLE handle) { CloseHandle(handle); })>;

/// The last failure, as an `errno` value where there is one, so that messages read the same on every system.
std::error_code last_error() {
    const auto condition = std::system_category().default_error_condition(static_cast<int>(GetLastError()));
    return {condition.value(), condition.category()};
}

void require_success(bool succeeded, const std::string& what) {
    if (!succeeded) {
        const std::error_code error = last_error();
        throw std::system_error(error, what);
    }
}

Handle open_handle(const std::filesystem::path& path, DWORD access, DWORD disposition = OPEN_EXISTING,
                   DWORD flags = 0) {
    const HANDLE handle = CreateFileW(path.c_str(), access, shared_with_all, nullptr, disposition, flags, nullptr);
    return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

/// The text of a call that fills a buffer, or else says how large a one it needs.
std::wstring text_of(const std::function<DWORD(wchar_t*, DWORD)>& call) {
    std::wstring text(call(nullptr, 0), L'\0');
    const DWORD length = call(text.data(), static_cast<DWORD>(text.size()));
    text.resize(length < text.size() ? length : 0);
    return text;
}

std::filesystem::path wide_variable(const char* name) {
    const std::filesystem::path wide_name = name;
    return text_of([&](wchar_t* text, DWORD size) { return GetEnvironmentVariableW(wide_name.c_str(), text, size); });
}

/// MinGW's `canonical` does not follow links.
std::filesystem::path behind_links(const std::filesystem::path& path) {
    if (const DWORD attributes = GetFileAttributesW(path.c_str());
        attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0) {
        if (const Handle file = open_handle(path, 0)) {
            return text_of(
                [&](wchar_t* text, DWORD size) { return GetFinalPathNameByHandleW(file.get(), text, size, 0); });
        }
    }
    return absolute(path);
}

/// One part of a file's security descriptor; empty if the file system has none.
std::vector<std::byte> security_of(const std::filesystem::path& path, SECURITY_INFORMATION part) {
    DWORD size = 0;
    GetFileSecurityW(path.c_str(), part, nullptr, 0, &size);
    std::vector<std::byte> descriptor(size);
    return size > 0 && GetFileSecurityW(path.c_str(), part, descriptor.data(), size, &size) ? descriptor
                                                                                            : std::vector<std::byte>();
}

/// Whether this is the process's user or, for an administrator, the group that owns the files that it makes.
bool is_this_user(PSID owner) {
    HANDLE opened = nullptr;
    const Handle token(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &opened) ? opened : nullptr);
    return std::ranges::any_of(std::array{TokenUser, TokenOwner}, [&](TOKEN_INFORMATION_CLASS fact) {
        // Both answers start with a pointer to the identifier, which follows it.
        std::array<PSID, 32> answer{};
        DWORD size = 0;
        return GetTokenInformation(token.get(), fact, answer.data(), sizeof answer, &size) &&
               EqualSid(owner, answer[0]);
    });
}

} // namespace

const char list_separator = ';';

unsigned usable_cores() {
    DWORD_PTR own = 0;
    DWORD_PTR all = 0;
    const bool is_confined = GetProcessAffinityMask(GetCurrentProcess(), &own, &all) && own != all;
    return std::max<unsigned>(is_confined ? std::popcount(own) : std::thread::hardware_concurrency(), 1);
}

std::size_t free_memory(const std::filesystem::path& /*root*/) {
    // Despite its name, this figure counts memory and the page file together.
    MEMORYSTATUSEX status{.dwLength = sizeof(MEMORYSTATUSEX)};
    return GlobalMemoryStatusEx(&status) ? status.ullAvailPageFile : SIZE_MAX;
}

// Windows gives large pages only to privileged programs, and only when the memory is allocated.
std::span<std::byte> ask_for_huge_pages(void* /*memory*/, std::size_t /*size*/) {
    return {};
}

void populate(std::span<std::byte> /*pages*/) {}

std::error_code write_refusal(const std::filesystem::path& path) {
    // On a folder, this right is the one to add a file.
    const Handle file = open_handle(path, FILE_WRITE_DATA, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    return file ? std::error_code() : last_error();
}

InputFile::InputFile(const std::filesystem::path& path)
    : handle_(reinterpret_cast<std::intptr_t>(open_handle(path, GENERIC_READ).release())) {
    if (handle_ == 0) {
        throw std::system_error(last_error(), "cannot open the file");
    }
}

InputFile::~InputFile() {
    CloseHandle(reinterpret_cast<HANDLE>(handle_));
}

std::size_t InputFile::read_some(std::size_t offset, std::span<char> bytes) const {
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(offset);
    place.OffsetHigh = static_cast<DWORD>(std::uint64_t{offset} >> 32);
    const auto most = static_cast<DWORD>(std::min<std::size_t>(bytes.size(), 1 << 30));
    DWORD got = 0;
    if (!ReadFile(reinterpret_cast<HANDLE>(handle_), bytes.data(), most, &got, &place) &&
        GetLastError() != ERROR_HANDLE_EOF) {
        throw std::system_error(last_error(), "cannot read the file");
    }
    return got;
}

std::string variable(const char* name) {
    const std::u8string value = wide_variable(name).u8string();
    return {value.begin(), value.end()};
}

void set_variable(const char* name, const std::string& value) {
    SetEnvironmentVariableW(to_path(name).c_str(), to_path(value).c_str());
}

std::filesystem::path user_cache_folder() {
    return wide_variable("LOCALAPPDATA");
}

std::string name_for_driver(const std::filesystem::path& path) {
    // Under Wine the driver is a Unix library, which knows no drives. Only Wine has this function.
    static const auto unix_name = std::bit_cast<char* (*)(const wchar_t*)>(
        GetProcAddress(GetModuleHandleW(L"kernel32.dll"), "wine_get_unix_file_name"));
    char* const drive = unix_name != nullptr ? unix_name(path.root_path().c_str()) : nullptr;
    if (drive == nullptr) {
        return path.generic_string();
    }
    std::string name = drive;
    HeapFree(GetProcessHeap(), 0, drive);
    return name.append(name.ends_with('/') ? "" : "/").append(path.relative_path().generic_string());
}

bool is_own_file(const std::filesystem::path& path) {
    // A file that is not there has every attribute.
    if ((GetFileAttributesW(path.c_str()) & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT)) != 0) {
        return false;
    }
    std::vector<std::byte> security = security_of(path, OWNER_SECURITY_INFORMATION);
    PSID owner = nullptr;
    BOOL is_default = FALSE;
    return !security.empty() && GetSecurityDescriptorOwner(security.data(), &owner, &is_default) && owner != nullptr &&
           is_this_user(owner);
}

File create_private_file(const std::filesystem::path& path) {
    // It inherits the folder's permissions, which under LOCALAPPDATA are the user's alone.
    const int file = _wopen(path.c_str(), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY | _O_NOINHERIT, 0600);
    return File(file < 0 ? nullptr : _fdopen(file, "wb"));
}

void replace_file(const std::filesystem::path& path, const std::string& draft_name,
                  const std::function<void(const std::filesystem::path&)>& write) {
    const std::string failure = "cannot write " + path.string();
    const std::filesystem::path target = behind_links(path);
    const std::filesystem::path draft = target.parent_path() / draft_name;
    require_success(open_handle(draft, GENERIC_WRITE, CREATE_NEW) != nullptr, failure);
    try {
        // ReplaceFile would keep the permissions too, but some of its failures lose the old file.
        if (auto permissions = security_of(target, DACL_SECURITY_INFORMATION); !permissions.empty()) {
            SetFileSecurityW(draft.c_str(), DACL_SECURITY_INFORMATION, permissions.data());
        }
        write(draft);
        require_success(FlushFileBuffers(open_handle(draft, GENERIC_WRITE).get()), failure);
        require_success(MoveFileExW(draft.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING), failure);
    } catch (...) {
        DeleteFileW(draft.c_str());
        throw;
    }
}

void call_after_fork(Hook /*hook*/) {}

// A driver is a DLL, whose statics outlive the program's exit hooks, so one early hook is enough. But `atexit` in a DLL
// would call it only after the driver's threads were killed. So it goes on the program's list, and its DLL must stay.
void call_at_exit(Hook hook) {
    static std::once_flag registered;
    std::call_once(registered, [hook] {
        HMODULE own_module = nullptr;
        GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                           reinterpret_cast<const wchar_t*>(&registered), &own_module);
#ifdef _UCRT
        _crt_atexit(hook);
#else
        static const Hook kept = hook;
        _onexit([] { return kept(), 0; });
#endif
    });
}

void call_at_exit_once_thread_ends(Hook /*hook*/) noexcept {}

bool threads_are_gone() noexcept {
    // Microsoft documents this function, but declares it in no header.
    static const auto is_shutting_down =
        std::bit_cast<BOOLEAN(NTAPI*)()>(GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "RtlDllShutdownInProgress"));
    return is_shutting_down() != 0;
}

} // namespace clbuf::os
