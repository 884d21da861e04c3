#include "buffer/checks.hpp"
#include "kernel/geometry.hpp"
#include "kernel/guard.hpp"
#include "kernel/matching.hpp"
#include "kernel/state.hpp"

#include <memory_resource>

namespace clbuf::detail {
namespace {

/// A view that has passed its parameter's checks.
struct BoundView {
    cl_uint index;
    const RawView* view;
    Place place;
    bool writes;
    /// Whether the kernel takes the block's start and an offset.
    bool in_place;
    /// The aligned or guarded copy that the kernel sees, if it needs one. Equal views share it, and the first owns it.
    Place scratch;
    Lease lease;
    std::unique_ptr<Margins> margins;

    bool is_staged() const noexcept { return scratch.block != nullptr; }
    /// Where the kernel finds it.
    Place seen() const noexcept { return is_staged() ? scratch : place; }
};

/// One launch, from its checks to its commands. Nothing is enqueued before all checks and allocations have passed.
class Launch {
public:
    Launch(Submitter& commands, Entry& entry, bool guarded)
        : commands_(commands), handle_(entry.handle()), kernel_(entry.info), guarded_(guarded) {}

    void bind(std::span<const Argument> arguments) {
        const std::size_t given =
            arguments.size() + std::ranges::count(arguments, Argument::Kind::memory_with_offset, &Argument::kind);
        match_count(kernel_, given);
        views_.reserve(arguments.size());
        std::size_t local_memory = kernel_.local_memory;
        cl_uint index = 0;
        for (const Argument& argument : arguments) {
            match_kind(kernel_, kernel_.parameters[index], argument.kind());
            if (argument.kind() == Argument::Kind::value) {
                bind_value(index, argument.type(), argument.data());
            } else if (argument.kind() == Argument::Kind::local) {
                bind_local(index, argument, local_memory);
            } else {
                bind_view(index, argument);
            }
            index += argument.kind() == Argument::Kind::memory_with_offset ? 2 : 1;
        }
    }

    void run(const Range& range, const Geometry& geometry) {
        allocate_scratch();
        std::pmr::vector<Touch> touches(&arena_);
        touches.reserve(views_.size());
        for (const BoundView& bound : views_) {
            cl_mem memory = handle_for(bound);
            set(bound.index, sizeof(cl_mem), &memory);
            if (memory != nullptr) {
                touches.push_back({bound.seen().block, bound.writes});
            }
        }
        for (const BoundView& bound : views_) {
            if (bound.margins) {
                bound.margins->paint(commands_, *bound.scratch.block);
            }
            if (bound.lease) {
                stage(bound.scratch, bound.place, *bound.view);
            }
        }
        commands_.submit({Label::Kind::kernel, kernel_.name}, touches, [&](cl_event* event) {
            const cl_int status = clEnqueueNDRangeKernel(
                commands_.queue(), handle_, range.dimensions(), range.offset().data(), geometry.global.data(),
                geometry.group[0] != 0 ? geometry.group.data() : nullptr, 0, nullptr, event);
            if (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_OUT_OF_RESOURCES) [[unlikely]] {
                check_kernel_limit(geometry.group, kernel_);
            }
            return status;
        });
        for (const BoundView& bound : views_) {
            if (bound.is_staged() && bound.writes) {
                stage(bound.place, bound.scratch, *bound.view);
            }
        }
        // This lets go of the lock, after which a reload may have replaced the kernel.
        for (const BoundView& bound : views_) {
            if (bound.margins) {
                bound.margins->inspect(commands_, *bound.scratch.block);
            }
        }
    }

private:
    void set(cl_uint index, std::size_t size, const void* value) const {
        if (const cl_int status = clSetKernelArg(handle_, index, size, value); status != CL_SUCCESS) [[unlikely]] {
            throw_driver_error(
                status, "clSetKernelArg",
                fmt::format("parameter '{}' of kernel '{}'", kernel_.parameters[index].name, kernel_.name));
        }
    }

    void bind_value(cl_uint index, const ValueType& type, const void* data) const {
        const Parameter& parameter = kernel_.parameters[index];
        ConvertedValue converted;
        set(index, parameter.type.size, match_value(kernel_, parameter, type, data, converted));
    }

    void bind_local(cl_uint index, const Argument& argument, std::size_t& total) const {
        const Parameter& parameter = kernel_.parameters[index];
        match_pointee(kernel_, parameter, argument.type(), 1);
        // OpenCL refuses a size of 0.
        const auto size = product(std::max<std::size_t>(argument.count(), 1), argument.type().size);
        if (const std::size_t limit = commands_.engine().device.local_memory; !size || !fits(total, *size, limit)) {
            refuse(
                kernel_, parameter,
                fmt::format(
                    "{} values of {} bytes, after {} bytes already taken, exceed the device's {} bytes of local memory",
                    argument.count(), argument.type().size, total, limit));
        }
        total += *size;
        set(index, *size, nullptr);
    }

    void bind_view(cl_uint index, const Argument& argument) {
        const Parameter& parameter = kernel_.parameters[index];
        const RawView& view = *argument.view();
        BoundView bound{index, &view, checked_place(parameter, argument), !parameter.is_const,
                        argument.kind() == Argument::Kind::memory_with_offset};
        match_pointee(kernel_, parameter, view.type(), view.element_size());
        for (const BoundView& other : views_) {
            if (other.place.block == bound.place.block && (bound.writes || other.writes) &&
                view.overlaps(*other.view) && !view.same_memory(*other.view)) {
                refuse(kernel_, parameter,
                       fmt::format("its view of {} overlaps the one given for '{}', and one of them is writable",
                                   storage_of(view).title(), kernel_.parameters[other.index].name));
            }
        }
        views_.push_back(std::move(bound));
        if (views_.back().in_place) {
            match_kind(kernel_, kernel_.parameters[index + 1], Argument::Kind::value);
            const std::size_t step = parameter.type.size != 0 ? parameter.type.size : 1;
            if (Access::offset_bytes(view) % step != 0) {
                refuse(kernel_, parameter,
                       fmt::format("the view starts at byte {}, which is not a multiple of {}",
                                   Access::offset_bytes(view), step));
            }
            const std::uint64_t offset = Access::offset_bytes(view) / step;
            bind_value(index + 1, value_type_of<std::uint64_t>, &offset);
        }
    }

    Place checked_place(const Parameter& parameter, const Argument& argument) const {
        const RawView& view = *argument.view();
        try {
            const Storage& storage = storage_of(view);
            if (&storage.engine != &commands_.engine()) {
                fail("{} belongs to another context", storage.title());
            }
            if (argument.is_const() && !parameter.is_const) {
                fail("{} is const here, but the kernel may write it", storage.title());
            }
            if (storage.adopted &&
                (storage.adopted->flags & (parameter.is_const ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY)) != 0) {
                fail("the host's cl_mem behind {} is {}", storage.title(),
                     parameter.is_const ? "CL_MEM_WRITE_ONLY, but the kernel reads it"
                                        : "CL_MEM_READ_ONLY, but the kernel may write it");
            }
            if (const std::size_t limit = storage.engine.device.constant_memory;
                parameter.space == AddressSpace::constant && view.size_bytes() > limit) {
                fail("{} bytes of {} exceed the device's {} bytes of constant memory", view.size_bytes(),
                     storage.title(), limit);
            }
            require_no_loans(storage, "launch on");
            require_fit(view);
            return {storage.block, Access::offset_bytes(view)};
        } catch (const ArgumentError& error) {
            refuse(kernel_, parameter, error.what());
        }
    }

    void allocate_scratch() {
        for (BoundView& bound : views_) {
            const bool usable_as_is =
                !guarded_ && (bound.in_place || bound.place.offset == 0 || bound.view->is_aligned());
            if (!usable_as_is && !bound.is_staged() && !bound.view->empty()) {
                give_scratch(bound);
            }
        }
    }

    void give_scratch(BoundView& owner) {
        const auto shares = [&](const BoundView& other) { return other.view->same_memory(*owner.view); };
        if (guarded_) {
            const bool written =
                std::ranges::any_of(views_, [&](const auto& other) { return other.writes && shares(other); });
            owner.margins =
                std::make_unique<Margins>(commands_.engine().device, kernel_, owner.index, *owner.view, written);
            owner.lease = commands_.allocate(owner.margins->scratch_size(), "scratch for guard mode");
        } else {
            owner.lease = commands_.allocate(owner.view->size_bytes(), "scratch for an unaligned view");
        }
        for (BoundView& bound : views_) {
            if (shares(bound)) {
                bound.scratch = {owner.lease.get(), guarded_ ? owner.margins->start() : 0};
                if (const std::uint64_t offset = 0; bound.in_place) {
                    bind_value(bound.index + 1, value_type_of<std::uint64_t>, &offset);
                }
            }
        }
    }

    cl_mem handle_for(const BoundView& bound) const {
        if (bound.view->empty()) {
            return nullptr;
        }
        const Place place = bound.seen();
        // A whole block's handle outlives changes of size. But it may be too large for constant memory, and OpenCL does
        // not allow it beside a sub-buffer of the same block.
        const auto is_other_part = [&](const BoundView& other) {
            return other.seen().block == place.block && !other.view->same_memory(*bound.view);
        };
        const bool whole_block =
            (bound.in_place && !bound.is_staged()) ||
            (place.offset == 0 && kernel_.parameters[bound.index].space != AddressSpace::constant &&
             std::ranges::none_of(views_, is_other_part));
        return whole_block ? commands_.handle(*place.block) : commands_.sub_buffer(place, bound.view->size_bytes())();
    }

    void stage(Place to, Place from, const RawView& view) const {
        commands_.copy(to, from, view.size_bytes(), view.name());
        commands_.engine().bytes_staged += view.size_bytes();
    }

    Submitter& commands_;
    cl_kernel handle_;
    const KernelInfo& kernel_;
    bool guarded_;
    std::array<std::byte, 2048> stack_; // NOLINT: raw storage for the arena
    std::pmr::monotonic_buffer_resource arena_{stack_.data(), stack_.size()};
    std::pmr::vector<BoundView> views_{&arena_};
};

} // namespace
} // namespace clbuf::detail

namespace clbuf {

void Kernel::launch(const Range& range, std::span<const Argument> arguments) const {
    detail::Submitter commands(*state_->module->engine);
    const detail::Geometry geometry = detail::resolve(range, state_->entry->info, commands.engine().device);
    detail::Launch launch(commands, *state_->entry, guarded_);
    launch.bind(arguments);
    if (!range.empty()) {
        launch.run(range, geometry);
    }
}

} // namespace clbuf
