#include "trial.hpp"

#include "../messages.hpp"
#include "npy.hpp"
#include "os/program.hpp"

#include <chrono>

namespace clbuf::cli {

Trial::Trial(const Context& context, const RunJob& job)
    : context_(context), job_(job), module_(Module::load(context, job.file, with_library_sources(context, job.build))),
      kernel_(module_.kernel(job.kernel)), values_(kernel_.info(), job.values, context.device().max_allocation) {
    for (const Assignments* files : {&job.outputs, &job.expected}) {
        for (const auto& [name, file] : *files) {
            if (const Parameter& named = values_.parameter(name);
                named.space != AddressSpace::global || named.is_const) {
                reject<UsageError>("'{}' is not an output of {}", name, values_.kernel().signature());
            }
        }
    }
    for (const Parameter& parameter : values_.kernel().parameters) {
        bind(parameter);
    }
}

void Trial::bind(const Parameter& parameter) {
    if (parameter.space == AddressSpace::local) {
        const ValueType type = parameter.type.size != 0 ? parameter.type : ValueType::of(Scalar::uint8);
        arguments_.push_back(Argument::local(type, values_.local_count(parameter)));
        return;
    }
    const Input& input = values_.input(parameter.name);
    Slot& slot = slots_.emplace_back(Slot{parameter, input, input.device_bytes()});
    if (parameter.space == AddressSpace::none) {
        arguments_.push_back(Argument::value(input.type, slot.bytes.data()));
    } else if (slot.bytes.empty()) {
        reject("parameter '{}': its array is empty", parameter.declaration());
    } else {
        slot.buffer.emplace(context_, input.type, 0, BufferOptions{.name = parameter.name});
        slot.restore();
        arguments_.emplace_back(*slot.buffer);
    }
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

Outputs Trial::run() {
    try {
        kernel_.guarded().launch(make_range(), arguments_);
        context_.finish();
    } catch (const DriverError& error) {
        throw DriverError(
            fmt::format("kernel '{}' failed on the device, as one does that goes far outside its buffers: {}",
                        job_.kernel, error.what()),
            error.code());
    }
    Outputs outputs;
    for (const Slot& slot : slots_) {
        if (slot.is_output()) {
            std::string bytes(slot.bytes.size(), '\0');
            slot.buffer->view().download({bytes.data(), slot.buffer->count(), slot.input.type});
            outputs.emplace_back(slot.parameter.name, slot.input.from_device(std::move(bytes)));
        }
    }
    return outputs;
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
        for (Slot& slot : slots_) {
            if (slot.is_output()) {
                slot.restore();
            }
        }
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

Differences check_expected(const Context& context, const RunJob& job, const std::string& name, const Array& output) {
    const Array expected = read_npy(job.expected.at(name), context.device().max_allocation);
    // The file says what a struct's bytes mean.
    if (output.item.is_opaque() && output.bytes.size() == expected.bytes.size()) {
        return differences(name, {expected.item, expected.shape, output.bytes}, expected, job.tolerance);
    }
    return differences(name, output, expected, job.tolerance);
}

} // namespace clbuf::cli
