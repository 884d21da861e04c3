#include "kernel/program_cache.hpp"

#include "kernel/cache_entry.hpp"
#include "kernel/describe.hpp"

#include <cstdio>

namespace clbuf::detail {
namespace {

/// Beyond this many, programs are left for a later run to save.
constexpr std::size_t most_unsaved = 64;

/// Raise the number in the key whenever the layout of an entry changes, or the way that kernels are described.
std::string cache_key(const Device& device, const SourceFiles& sources) {
    return fmt::format("clbuf module 3\n{}\n{}\n{}\n{}\n{}", device.platform, device.name, device.driver_version,
                       device.max_work_group_size, sources.fingerprint());
}

/// Whether a driver that compiles every kernel to give the binary would take only a fraction of the build's time.
bool is_tiny(const Program& program, const SourceFiles& sources) {
    std::size_t size = 0;
    for (const SourceFile& file : sources.files()) {
        size += file.text.size();
    }
    return program.kernels.size() <= 2 && size <= 2048;
}

/// Whether the files are as they were before the driver read them.
bool are_unchanged(const SourceFiles& sources) {
    try {
        return sources.stands_alone() || SourceFiles(sources.recipe()).stamp() == sources.stamp();
    } catch (const ArgumentError&) {
        return false;
    }
}

} // namespace

ProgramCache::ProgramCache(std::shared_ptr<Engine> engine)
    : engine_(std::move(engine)), save_at_exit_([this] { save(); }) {
    if (const BuildSettings& settings = engine_->builds; !settings.cache_folder.empty()) {
        store_.emplace(settings.cache_folder, settings.cache_limit);
    }
}

Program ProgramCache::get(const SourceFiles& sources) {
    engine_->require_usable();
    std::string key = cache_key(engine_->device, sources);
    std::optional<Program> found = find_unsaved(key);
    const std::optional<std::string> entry = store_ && !found ? store_->read(key) : std::nullopt;
    if (entry && !entry->empty()) {
        auto [program, binary] = unpack(*entry);
        if (auto handle = from_binary(*engine_, binary, sources.recipe().options.flags)) {
            program.handle = std::move(*handle);
            found = std::move(program);
        }
    }
    if (found) {
        engine_->log(LogLevel::debug, "took '{}' from the cache", sources.recipe().file.string());
        return std::move(*found);
    }

    Program program = compile_and_describe(*engine_, sources);
    renew_exit_hook_at_thread_end(); // saving at exit runs the compiler
    program.matches_sources = are_unchanged(sources);
    const bool awaits_second_use = engine_->device.quirks.compiles_for_binary && !entry && !is_tiny(program, sources);
    const std::lock_guard lock(mutex_);
    // PoCL cannot give the binary of a program that has no kernels.
    if (store_ && unsaved_.size() < most_unsaved && !program.kernels.empty() && program.matches_sources) {
        unsaved_.push_back({std::move(key), program, awaits_second_use});
    }
    return program;
}

std::optional<Program> ProgramCache::find_unsaved(const std::string& key) {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find(unsaved_, key, &Unsaved::key);
    return found != unsaved_.end() ? std::optional(found->program) : std::nullopt;
}

void ProgramCache::forget(const cl::Program& program) {
    const std::lock_guard lock(mutex_);
    unsaved_.remove_if([&](const Unsaved& unsaved) { return unsaved.program.handle() == program(); });
}

void ProgramCache::save(bool all) noexcept {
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
            if (all || !unsaved.awaits_second_use) {
                store_->write(unsaved.key, pack({unsaved.program, binary_of(unsaved.program.handle)}));
            } else if (!store_->read(unsaved.key)) {
                store_->write(unsaved.key, "");
            }
        }
    });
}

} // namespace clbuf::detail
