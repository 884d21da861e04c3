#include "trial.hpp"

#include "../messages.hpp"
#include "array_files.hpp"
#include "debug.hpp"
#include "os/program.hpp"
#include "stray_reads.hpp"

#include <chrono>

namespace clbuf::cli {

void Trial::Slot::restore() {
    const HostInput given{bytes.data(), bytes.size() / input.type.size, input.type};
    image ? image->upload(given) : buffer->upload(given);
}

std::string Trial::Slot::download() const {
    std::string found(bytes.size(), '\0');
    const HostOutput into{found.data(), found.size() / input.type.size, input.type};
    image ? image->download(into) : buffer->download(into);
    return found;
}

Trial::Trial(const Context& context, const RunJob& job, const Context& for_meshes)
    : context_(context), job_(job),
      module_(Module::load(context, job.file, with_library_sources(for_meshes, job.build))),
      kernel_(module_.kernel(job.kernel)), values_(context, kernel_.info(), job, for_meshes) {
    for (const Assignments* files : {&job.outputs, &job.expected}) {
        for (const auto& [name, file] : *files) {
            require_output(name);
        }
    }
    for (const std::string& name : job.ignored) {
        require_output(name);
    }
    for (const Parameter& parameter : values_.kernel().parameters) {
        arguments_.push_back(bind(parameter));
    }
}

void Trial::tell_warnings() const {
    if (const std::string warnings = module_.warnings(); !warnings.empty()) {
        tell(warnings);
    }
}

void Trial::require_output(const std::string& name) const {
    if (const Parameter& named = values_.parameter(name);
        named.space != AddressSpace::global || named.is_const || values_.is_null(named)) {
        reject<UsageError>("'{}' is not an output of {}", name, values_.kernel().signature());
    }
}

Argument Trial::bind(const Parameter& parameter) {
    if (parameter.space == AddressSpace::local) {
        const ValueType type = parameter.type.size != 0 ? parameter.type : ValueType::of(Scalar::uint8);
        return Argument::local(type, values_.local_count(parameter));
    }
    if (parameter.is_sampler) {
        return samplers_.emplace_back(values_.sampler(parameter));
    }
    if (values_.is_null(parameter)) {
        return nullptr;
    }
    const Input& input = values_.input(parameter.name);
    Slot& slot = slots_.emplace_back(Slot{parameter, input, input.device_bytes()});
    if (parameter.space == AddressSpace::none) {
        return Argument::value(input.type, slot.bytes.data());
    }
    if (slot.bytes.empty()) {
        reject("parameter '{}': its array is empty", parameter.declaration());
    }
    if (input.image) {
        slot.image.emplace(context_, input.image->size, input.image->format, uninitialized,
                           ImageOptions{parameter.name});
    } else if (job_.debug && parameter.is_const) {
        slot.buffer = read_only_buffer(context_, input.type, volume(input.extent), parameter.name);
    } else {
        slot.buffer.emplace(context_, input.type, volume(input.extent), uninitialized,
                            BufferOptions{.name = parameter.name});
    }
    slot.restore();
    return slot.image ? Argument(*slot.image) : Argument(*slot.buffer);
}

std::vector<const Parameter*> Trial::buffer_parameters() const {
    std::vector<const Parameter*> parameters;
    for (const Slot& slot : slots_) {
        if (slot.buffer) {
            parameters.push_back(&slot.parameter);
        }
    }
    return parameters;
}

Range Trial::make_range() {
    std::size_t dimensions = 0;
    const auto axes = [&](std::string_view option, std::string_view text, std::size_t unused) {
        Shape sizes = values_.counts(text);
        if (dimensions = sizes.size(); dimensions > 3) {
            reject<UsageError>("{} takes one to three counts, not '{}'", option, text);
        }
        sizes.resize(3, unused);
        return sizes;
    };
    const Shape size = axes("--global", job_.global, 1);
    Range range = dimensions == 1   ? Range{size[0]}
                  : dimensions == 2 ? Range{size[0], size[1]}
                                    : Range{size[0], size[1], size[2]};
    if (!job_.local.empty()) {
        const Shape group = axes("--local", job_.local, 1);
        range = range.groups_of(group[0], group[1], group[2]);
        for (std::size_t axis = 0; axis < range.dimensions() && !job_.round_up; ++axis) {
            if (range.size()[axis] % group[axis] != 0) {
                reject<UsageError>(
                    "{} work-items are not whole groups of {}; add --round-up if the kernel checks its bounds",
                    range.size()[axis], group[axis]);
            }
        }
    }
    if (!job_.offset.empty()) {
        const Shape offset = axes("--offset", job_.offset, 0);
        range = range.offset_by(offset[0], offset[1], offset[2]);
    }
    return job_.round_up ? range.rounded_up() : range;
}

void Trial::restore_outputs() {
    for (Slot& slot : slots_) {
        if (has_launched_ && slot.is_output()) {
            slot.restore();
        }
    }
    has_launched_ = true;
}

Outputs Trial::launch(const Kernel& kernel) {
    restore_outputs();
    kernel.launch(make_range(), arguments_);
    context_.finish();
    Outputs outputs;
    for (const Slot& slot : slots_) {
        if (slot.is_output()) {
            outputs.emplace_back(slot.parameter.name, slot.input.from_device(slot.download()));
        }
    }
    return outputs;
}

Outputs Trial::launch_guarded(const MarginChoices& margins) {
    for (std::size_t index = 0; index < arguments_.size(); ++index) {
        const auto chosen = margins.find(kernel().parameters[index].name);
        arguments_[index].set_margins(chosen != margins.end() ? chosen->second : plain_margins);
    }
    return launch(kernel_.guarded());
}

Outputs Trial::run() {
    try {
        Outputs outputs = launch_guarded();
        check_for_stray_reads(*this, outputs);
        return outputs;
    } catch (const OutOfBounds& error) {
        reject<OutOfBounds>("{}{}", error.what(), debug_hint);
    } catch (const DriverError& error) {
        throw DriverError(
            fmt::format("kernel '{}' failed on the device, as one does that goes far outside its buffers: {}{}",
                        job_.kernel, error.what(), debug_hint),
            error.code());
    }
}

std::vector<std::string> Trial::changed_inputs() const {
    std::vector<std::string> names;
    for (const Slot& slot : slots_) {
        if (slot.buffer && !slot.is_output() && slot.download() != slot.bytes) {
            names.push_back(slot.parameter.name);
        }
    }
    return names;
}

Timing Trial::time() {
    constexpr std::size_t fewest = 3;
    constexpr std::size_t most = 101;
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(50);
    const auto goes_on = [&](std::size_t done) {
        return job_.repeats ? done < *job_.repeats
                            : done < fewest || (done < most && std::chrono::steady_clock::now() < deadline);
    };
    const Kernel unguarded = kernel_.guarded(false);
    const Range range = make_range();
    const os::SilentOutput silent;
    if (goes_on(0)) {
        context_.reset_profile();
    }
    for (std::size_t done = 0; goes_on(done); ++done) {
        restore_outputs();
        unguarded.launch(range, arguments_);
        context_.finish();
    }
    for (const ProfileEntry& entry : context_.profile().entries) {
        if (entry.kind == CommandKind::kernel && entry.name == job_.kernel && job_.repeats != 0U) {
            return {entry.median_ms, entry.count};
        }
    }
    return {};
}

Differences check_expected(const RunJob& job, const std::string& name, const Array& output, std::size_t limit) {
    const Array expected = read_array(job.expected.at(name), limit);
    // The file says what a struct's bytes mean.
    if (output.item.is_opaque() && output.bytes.size() == expected.bytes.size()) {
        return differences(name, {expected.item, expected.shape, output.bytes}, expected, job.tolerance);
    }
    return differences(name, output, expected, job.tolerance);
}

} // namespace clbuf::cli
