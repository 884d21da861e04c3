#include "kernel/program_cache.hpp"

#include "kernel/describe.hpp"

#include <cstdio>
#include <cstring>

namespace clbuf::detail {
namespace {

/// Beyond this many, programs are left for a later run to save.
constexpr std::size_t most_unsaved = 64;

/// The number changes with the layout of an entry, and with how kernels are described.
std::string cache_key(const Device& device, const std::string& text, const std::string& flags) {
    return fmt::format("clbuf module 1\n{}\n{}\n{}\n{}\n{}\n{}", device.platform, device.name, device.driver_version,
                       device.max_work_group_size, flags, text);
}

/// Turns values into bytes or, when `Reads`, the bytes back into values.
template <bool Reads>
class Archive {
public:
    explicit Archive(std::string& bytes) : bytes_(bytes) {}

    template <class... Values>
    void operator()(Values&... values) {
        (transfer(values), ...);
    }

private:
    void transfer(Program& program) { (*this)(program.kernels, program.warnings); }
    void transfer(KernelInfo& kernel) {
        (*this)(kernel.name, kernel.parameters, kernel.local_memory, kernel.private_memory, kernel.max_work_group_size,
                kernel.required_group);
    }
    void transfer(Parameter& parameter) {
        (*this)(parameter.name, parameter.type_name, parameter.space, parameter.is_const, parameter.type.scalar,
                parameter.type.lanes, parameter.type.size);
    }
    template <class T>
    void transfer(std::vector<T>& items) {
        transfer_size(items);
        std::ranges::for_each(items, std::ref(*this));
    }
    void transfer(std::string& text) {
        transfer_size(text);
        transfer_bytes(text.data(), text.size());
    }
    template <DeviceValue T>
    void transfer(T& value) {
        transfer_bytes(reinterpret_cast<char*>(&value), sizeof value);
    }

    void transfer_size(auto& items) {
        std::size_t size = items.size();
        transfer(size);
        items.resize(size);
    }
    void transfer_bytes(char* data, std::size_t size) {
        if constexpr (Reads) {
            read_ += bytes_.copy(data, size, read_);
        } else {
            bytes_.append(data, size);
        }
    }

    std::string& bytes_;
    std::size_t read_ = 0;
};

/// Saving at exit runs the driver's compiler, which made more statics at the first launches, after the exit hook was
/// last registered. A thread's own objects are destroyed before any static, so this puts the hook first again.
struct RenewHookAtThreadEnd {
    ~RenewHookAtThreadEnd() { renew_exit_hook(); }

    static bool arm() noexcept {
        thread_local const RenewHookAtThreadEnd renewal;
        return true;
    }
};
[[maybe_unused]] const bool armed_on_main_thread = RenewHookAtThreadEnd::arm();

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
    RenewHookAtThreadEnd::arm();
    const std::lock_guard lock(mutex_);
    // PoCL cannot give the binary of a program that has no kernels.
    if (store_ && unsaved_.size() < most_unsaved && !program.kernels.empty()) {
        unsaved_.push_back({std::move(key), program});
    }
    return program;
}

std::optional<Program> ProgramCache::find(const std::string& key, const std::string& flags) {
    engine_->enter().unlock();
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
    Program program;
    std::string binary;
    Archive<true>{*entry}(program, binary);
    auto handle = from_binary(*engine_, binary, flags);
    if (!handle) {
        return std::nullopt;
    }
    program.handle = std::move(*handle);
    return program;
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
        for (Unsaved& unsaved : waiting) {
            std::string binary = binary_of(unsaved.program.handle);
            std::string entry;
            Archive<false>{entry}(unsaved.program, binary);
            store_->write(unsaved.key, entry);
        }
    });
}

} // namespace clbuf::detail
