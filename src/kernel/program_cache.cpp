#include "kernel/program_cache.hpp"

#include "kernel/cache_entry.hpp"
#include "kernel/describe.hpp"

#include <cstdio>

namespace clbuf::detail {
namespace {

/// Beyond this many, programs are left for a later run to save.
constexpr std::size_t most_unsaved = 64;

/// Raise the number in the key whenever the layout of an entry changes, or the way that kernels are described.
std::string cache_key(const Device& device, const std::string& text, const std::string& flags) {
    return fmt::format("clbuf module 2\n{}\n{}\n{}\n{}\n{}\n{}", device.platform, device.name, device.driver_version,
                       device.max_work_group_size, flags, text);
}

} // namespace

ProgramCache::ProgramCache(std::shared_ptr<Engine> engine)
    : engine_(std::move(engine)), save_at_exit_([this] { save(); }) {
    if (const BuildSettings& settings = engine_->builds; !settings.cache_folder.empty()) {
        store_.emplace(settings.cache_folder, settings.cache_limit);
    }
}

Program ProgramCache::get(const std::string& text, const std::string& flags, std::string_view title) {
    std::string key = cache_key(engine_->device, text, flags);
    if (auto found = find(key, flags)) {
        engine_->log(LogLevel::debug, "took '{}' from the cache", title);
        return std::move(*found);
    }
    Program program = compile_and_describe(*engine_, text, flags, title);
    renew_exit_hook_at_thread_end(); // saving at exit runs the compiler
    const std::lock_guard lock(mutex_);
    // PoCL cannot give the binary of a program that has no kernels.
    if (store_ && unsaved_.size() < most_unsaved && !program.kernels.empty()) {
        unsaved_.push_back({std::move(key), program});
    }
    return program;
}

std::optional<Program> ProgramCache::find(const std::string& key, const std::string& flags) {
    engine_->require_usable();
    {
        const std::lock_guard lock(mutex_);
        if (const auto found = std::ranges::find(unsaved_, key, &Unsaved::key); found != unsaved_.end()) {
            return found->program;
        }
    }
    auto entry = store_ ? store_->read(key) : std::nullopt;
    if (!entry) {
        return std::nullopt;
    }
    auto [program, binary] = unpack(std::move(*entry));
    auto handle = from_binary(*engine_, binary, flags);
    if (!handle) {
        return std::nullopt;
    }
    program.handle = std::move(*handle);
    return std::move(program);
}

void ProgramCache::forget(const cl::Program& program) {
    const std::lock_guard lock(mutex_);
    unsaved_.remove_if([&](const Unsaved& unsaved) { return unsaved.program.handle() == program(); });
}

void ProgramCache::save() noexcept {
    std::list<Unsaved> waiting;
    {
        const std::lock_guard lock(mutex_);
        waiting.swap(unsaved_);
    }
    if (waiting.empty()) {
        return;
    }
    engine_->log.absorb("while saving modules to the disk cache", [&] {
        if (!store_->prepare()) {
            engine_->log(LogLevel::info, "modules are not cached: cannot write to '{}'",
                         engine_->builds.cache_folder.string());
            return;
        }
        // Results that the application has printed must not sit in a buffer meanwhile.
        std::fflush(stdout);
        for (const Unsaved& unsaved : waiting) {
            store_->write(unsaved.key, pack({unsaved.program, binary_of(unsaved.program.handle)}));
        }
    });
}

} // namespace clbuf::detail
