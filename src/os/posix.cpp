#include "os/os.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <thread>

namespace clbuf::os {
namespace {

/// The number after the word `key` in one of the kernel's files or, without a key, at its start.
std::optional<std::size_t> kernel_figure(const std::filesystem::path& path, std::string_view key = {}) {
    std::ifstream file(path);
    file.imbue(std::locale::classic());
    for (std::string word; word != key && file >> word;) {
    }
    std::size_t figure = 0;
    return file >> figure ? std::optional(figure) : std::nullopt;
}

void require_success(bool succeeded, const std::string& what) {
    if (!succeeded) {
        throw std::system_error(errno, std::generic_category(), what);
    }
}

File open_for_writing(const std::filesystem::path& path, int flags, mode_t mode) {
    const int file = open(path.c_str(), flags | O_WRONLY | O_CLOEXEC, mode);
    return File(file < 0 ? nullptr : fdopen(file, "wb"));
}

/// A file with no name vanishes however the process ends. Some file systems, such as NFS, do not offer that.
File create_unnamed_file([[maybe_unused]] const std::filesystem::path& folder) {
#ifdef O_TMPFILE
    return open_for_writing(folder, O_TMPFILE, 0666);
#else
    return nullptr;
#endif
}

bool is_main_thread() {
#ifdef __linux__
    return gettid() == getpid();
#else
    return pthread_main_np() != 0;
#endif
}

} // namespace

const char list_separator = ':';

unsigned usable_cores() {
#ifdef __linux__
    if (cpu_set_t cores; sched_getaffinity(0, sizeof(cores), &cores) == 0) {
        return CPU_COUNT(&cores);
    }
#endif
    return std::max(std::thread::hardware_concurrency(), 1U);
}

std::size_t free_memory(const std::filesystem::path& root) {
    std::size_t room = std::numeric_limits<std::size_t>::max();
    if (const auto kibibytes = kernel_figure(root / "proc/meminfo", "MemAvailable:")) {
        room = 1024 * (*kibibytes + kernel_figure(root / "proc/meminfo", "SwapFree:").value_or(0));
    }
    std::ifstream groups(root / "proc/self/cgroup");
    std::string line;
    while (std::getline(groups, line) && !line.starts_with("0::")) {
    }
    // A container or a cluster's job has a limit on its own group, or on one above it.
    std::filesystem::path group = root / "sys/fs";
    for (const auto& name : std::filesystem::path("cgroup" + line.erase(0, 3))) {
        group /= name;
        if (const auto limit = kernel_figure(group / "memory.max")) {
            room = std::min(room, *limit - std::min(*limit, kernel_figure(group / "memory.stat", "anon").value_or(0)));
        }
    }
    return room;
}

std::span<std::byte> ask_for_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t size) {
#ifdef MADV_HUGEPAGE
    if (std::align(huge_page, huge_page, memory, size) != nullptr) {
        size -= size % huge_page;
        madvise(memory, size, MADV_HUGEPAGE);
        return {static_cast<std::byte*>(memory), size};
    }
#endif
    return {};
}

void populate([[maybe_unused]] std::span<std::byte> pages) {
#ifdef MADV_POPULATE_WRITE
    madvise(pages.data(), pages.size(), MADV_POPULATE_WRITE);
#endif
}

std::error_code write_refusal(const std::filesystem::path& path) {
    return {access(path.c_str(), W_OK) == 0 ? 0 : errno, std::generic_category()};
}

InputFile::InputFile(const std::filesystem::path& path) : handle_(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    require_success(handle_ >= 0, "cannot open the file");
}

InputFile::~InputFile() {
    close(static_cast<int>(handle_));
}

std::size_t InputFile::read_some(std::size_t offset, std::span<char> bytes) const {
    for (;;) {
        const ssize_t got = pread(static_cast<int>(handle_), bytes.data(), bytes.size(), static_cast<off_t>(offset));
        if (got >= 0) {
            return got;
        }
        if (errno != EINTR) {
            throw std::system_error(errno, std::generic_category(), "cannot read the file");
        }
    }
}

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

void set_variable(const char* name, const std::string& value) {
    setenv(name, value.c_str(), 1);
}

std::filesystem::path user_cache_folder() {
    // The XDG specification has programs ignore a relative path.
    if (std::filesystem::path named = variable("XDG_CACHE_HOME"); named.is_absolute()) {
        return named;
    }
    const std::filesystem::path home = variable("HOME");
    return home.empty() ? "" : home / ".cache";
}

std::string name_for_driver(const std::filesystem::path& path) {
    return path;
}

bool is_own_file(const std::filesystem::path& path) {
    struct stat facts {};
    return lstat(path.c_str(), &facts) == 0 && S_ISREG(facts.st_mode) && facts.st_uid == geteuid();
}

File create_private_file(const std::filesystem::path& path) {
    return open_for_writing(path, O_CREAT | O_EXCL, 0600);
}

void replace_file(const std::filesystem::path& path, const std::string& draft_name,
                  const std::function<void(const std::filesystem::path&)>& write) {
    const std::string failure = "cannot write " + path.string();
    const std::filesystem::path target = weakly_canonical(absolute(path));
    const std::string draft = target.parent_path() / draft_name;
    File file = create_unnamed_file(target.parent_path());
    const std::string reachable_as = file ? "/proc/self/fd/" + std::to_string(fileno(file.get())) : draft;
    if (!file) {
        file = open_for_writing(draft, O_CREAT | O_EXCL, 0666);
    }
    require_success(file != nullptr, failure);
    if (struct stat old{}; stat(target.c_str(), &old) == 0) {
        fchmod(fileno(file.get()), old.st_mode);
    }
    try {
        write(reachable_as);
        require_success(fsync(fileno(file.get())) == 0, failure);
        if (reachable_as != draft) {
            require_success(linkat(AT_FDCWD, reachable_as.c_str(), AT_FDCWD, draft.c_str(), AT_SYMLINK_FOLLOW) == 0,
                            failure);
        }
        require_success(std::rename(draft.c_str(), target.c_str()) == 0, failure);
    } catch (...) {
        unlink(draft.c_str());
        throw;
    }
}

void call_after_fork(Hook hook) {
    pthread_atfork(nullptr, nullptr, hook);
}

void call_at_exit(Hook hook) {
    std::atexit(hook);
    // The main thread's thread-locals go even before the statics, and some drivers have those too.
    if (is_main_thread()) {
        thread_local const std::shared_ptr<void> at_thread_exit(nullptr, [hook](void*) { hook(); });
    }
}

void call_at_exit_once_thread_ends(Hook hook) noexcept {
    struct Renewal {
        ~Renewal() { call_at_exit(renewed); }
        Hook renewed;
    };
    thread_local const Renewal renewal{hook};
}

} // namespace clbuf::os
