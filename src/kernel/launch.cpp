#include "buffer/allocation.hpp"
#include "kernel/geometry.hpp"
#include "kernel/guard.hpp"
#include "kernel/image_arguments.hpp"
#include "kernel/matching.hpp"
#include "kernel/state.hpp"

#include <list>
#include <memory_resource>

namespace clbuf::detail {
namespace {

/// A copy that the kernel is given in place of a view that is unaligned, guarded, or in another argument's way.
/// Equal views share one.
struct StagedView {
    const RawView* view;
    std::optional<ViewGuard> guard;
    /// It is allocated without the lock, after a first attempt at the launch has found the need for it.
    std::optional<Scratch> scratch;

    Place place() noexcept { return {&*scratch, guard ? guard->start() : 0}; }

    void allocate() {
        if (!scratch) {
            scratch.emplace(storage_of(*view), guard ? guard->scratch_size() : view->size_bytes(),
                            guard ? "scratch for guard mode" : "scratch for an unaligned view");
            if (guard) {
                guard->prepare(*scratch);
            }
        }
    }
};

/// A view that has passed its parameter's checks.
struct BoundView {
    cl_uint index;
    const RawView* view;
    Place place;
    bool writes;
    /// Whether the kernel takes the buffer's start and an offset.
    bool with_offset;
    bool is_constant;
    Margins margins;
    Assurance assurance;
    /// It overlaps another view, one of them is written, and both have to be the same bytes to the kernel.
    bool is_shared = false;
    /// It is only read, and overlaps a view that is written.
    bool needs_snapshot = false;
    StagedView* staged = nullptr;

    /// Where the kernel finds it.
    Place seen() const noexcept { return staged != nullptr ? staged->place() : place; }
};

/// One attempt at a launch, under the lock. Nothing is enqueued before all checks have passed.
class Launch {
public:
    Launch(Submitter& commands, Entry& entry, std::pmr::memory_resource& arena)
        : commands_(commands), handle_(entry.handle()), kernel_(entry.info), launches_(entry.launches), views_(&arena),
          images_(commands, kernel_, arena) {}

    void bind(std::span<const Argument> arguments) {
        const std::size_t given =
            arguments.size() + std::ranges::count(arguments, Argument::Kind::memory_with_offset, &Argument::kind);
        match_count(kernel_, given);
        views_.reserve(arguments.size());
        std::size_t local_memory = kernel_.local_memory;
        if (const std::size_t limit = commands_.engine().device.local_memory; local_memory > limit) [[unlikely]] {
            fail("kernel '{}' needs {} bytes of local memory, and the device has {}", kernel_.name, local_memory,
                 limit);
        }
        cl_uint index = 0;
        for (const Argument& argument : arguments) {
            if (argument.kind() == Argument::Kind::memory && argument.view() == nullptr) [[unlikely]] {
                bind_native(index++, argument.native());
                continue;
            }
            match_kind(kernel_, kernel_.parameters[index], argument.kind());
            if (argument.kind() == Argument::Kind::value) {
                bind_value(index, argument.type(), argument.data());
            } else if (argument.kind() == Argument::Kind::local) {
                bind_local(index, argument, local_memory);
            } else if (argument.kind() == Argument::Kind::image) {
                if (cl_mem image = images_.bind_image(kernel_.parameters[index], argument)) {
                    set(index, sizeof(cl_mem), &image);
                }
            } else if (argument.kind() == Argument::Kind::sampler) {
                cl_sampler sampler = images_.bind_sampler(kernel_.parameters[index], *argument.sampler());
                set(index, sizeof(cl_sampler), &sampler);
            } else {
                bind_view(index, argument);
            }
            index += argument.kind() == Argument::Kind::memory_with_offset ? 2 : 1;
        }
    }

    /// Finds each view that needs a copy in `all`, or adds it. Returns whether all of those have their memory.
    bool find_staged(std::list<StagedView>& all, bool guarded) {
        for (BoundView& bound : views_) {
            const auto is_equal = [&](const auto& other) { return other.view->same_memory(*bound.view); };
            if (!bound.view->empty() && needs_copy(bound, guarded) && std::ranges::none_of(all, is_equal)) {
                StagedView& staged = all.emplace_back();
                staged.view = bound.view;
                if (guarded) {
                    const bool written =
                        std::ranges::any_of(views_, [&](const auto& other) { return other.writes && is_equal(other); });
                    staged.guard.emplace(commands_.engine().device, kernel_, bound.index, *bound.view, written,
                                         bound.margins);
                }
            }
        }
        for (StagedView& staged : all) {
            for (BoundView& bound : views_) {
                bound.staged = bound.view->same_memory(*staged.view) ? &staged : bound.staged;
            }
        }
        return std::ranges::all_of(all, [](const StagedView& staged) { return staged.scratch.has_value(); });
    }

    void run(const Range& range, const Geometry& geometry, std::list<StagedView>& all_staged) {
        std::pmr::vector<Use> uses(views_.get_allocator());
        uses.reserve(views_.size() + 1);
        if (commands_.engine().device.quirks.runs_a_kernel_singly) {
            uses.push_back({&launches_, true});
        }
        images_.add_uses(uses);
        for (const BoundView& bound : views_) {
            cl_mem memory = handle_for(bound);
            set(bound.index, sizeof(cl_mem), &memory);
            if (memory != nullptr) {
                uses.push_back(bound.seen().use(bound.writes));
            }
            if (const std::uint64_t offset = 0; bound.with_offset && bound.staged != nullptr) {
                bind_value(bound.index + 1, value_type_of<std::uint64_t>, &offset);
            }
        }
        for (StagedView& staged : all_staged) {
            stage(staged.place(), {&storage_of(*staged.view), Access::offset_bytes(*staged.view)}, *staged.view);
        }
        commands_.submit({Label::Kind::kernel, kernel_.name}, uses, [&](cl_event* event) {
            const cl_int status = clEnqueueNDRangeKernel(
                commands_.queue().native(), handle_, range.dimensions(), range.offset().data(), geometry.global.data(),
                geometry.group[0] != 0 ? geometry.group.data() : nullptr, 0, nullptr, event);
            if (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_OUT_OF_RESOURCES) [[unlikely]] {
                check_kernel_limit(geometry.group, kernel_);
            }
            return status;
        });
        for (const BoundView& bound : views_) {
            if (bound.staged != nullptr && bound.writes) {
                stage(bound.place, bound.seen(), *bound.view);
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
        set(index, parameter.type.size != 0 ? parameter.type.size : type.size,
            match_value(kernel_, parameter, type, data, converted));
    }

    void bind_native(cl_uint index, cl_mem memory) const {
        const Parameter& parameter = kernel_.parameters[index];
        if (memory == nullptr || !parameter.is_image()) {
            match_kind(kernel_, parameter, Argument::Kind::memory);
        }
        if (memory != nullptr) {
            match_native(kernel_, parameter, memory, commands_.lock()->context());
        }
        set(index, sizeof(cl_mem), &memory);
    }

    void bind_local(cl_uint index, const Argument& argument, std::size_t& total) const {
        const Parameter& parameter = kernel_.parameters[index];
        match_pointee(kernel_, parameter, argument.type(), 1, argument.kind());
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
        const bool writes = !parameter.is_const && argument.assurance() != Assurance::only_read;
        BoundView bound{index,
                        &view,
                        place_of(parameter, argument, writes),
                        writes,
                        argument.kind() == Argument::Kind::memory_with_offset,
                        parameter.space == AddressSpace::constant,
                        argument.margins(),
                        argument.assurance()};
        match_pointee(kernel_, parameter, view.type(), view.element_size(), argument.kind());
        for (BoundView& other : views_) {
            if (other.place.storage == bound.place.storage && (bound.writes || other.writes) &&
                view.overlaps(*other.view) && !view.same_memory(*other.view)) [[unlikely]] {
                settle_overlap(bound, other);
            }
        }
        views_.push_back(bound);
        if (bound.with_offset) {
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

    /// Two different views overlap, and the kernel may write one of them.
    void settle_overlap(BoundView& bound, BoundView& other) const {
        if (bound.assurance == Assurance::only_read || other.assurance == Assurance::only_read) {
            (bound.writes ? other : bound).needs_snapshot = true;
        } else if (bound.assurance == Assurance::may_overlap || other.assurance == Assurance::may_overlap) {
            bound.is_shared = other.is_shared = true;
        } else {
            refuse(kernel_, kernel_.parameters[bound.index],
                   fmt::format("its view of {} overlaps the one given for '{}', and one of them is writable. Pass "
                               "only_read(view) for one that the kernel only reads, or else may_overlap(view)",
                               storage_of(*bound.view).title(), kernel_.parameters[other.index].name));
        }
    }

    bool needs_copy(const BoundView& bound, bool guarded) const {
        if (!(guarded || bound.needs_snapshot || !is_usable_in_place(bound))) [[likely]] {
            return false;
        }
        // Equal views share one copy, so none of them can have one if any must stay in place.
        const bool stays = std::ranges::any_of(
            views_, [&](const BoundView& other) { return other.is_shared && other.view->same_memory(*bound.view); });
        if (stays && (bound.needs_snapshot || !(bound.with_offset || bound.view->is_aligned()))) {
            refuse(kernel_, kernel_.parameters[bound.index],
                   fmt::format("its view of {} would be copied, and so cannot share bytes with another argument. Start "
                               "it at a multiple of {} bytes, or pass it with_offset()",
                               storage_of(*bound.view).title(), commands_.engine().device.base_alignment));
        }
        return !stays;
    }

    Place place_of(const Parameter& parameter, const Argument& argument, bool writes) const {
        const RawView& view = *argument.view();
        try {
            Storage& storage = storage_of(view);
            if (&storage.engine != &commands_.engine()) {
                fail("{} belongs to another context", storage.title());
            }
            if (argument.is_const() && writes) {
                fail("{} is const here, but the kernel may write it. If it does not, pass only_read(view)",
                     storage.title());
            }
            if (storage.adopted && (storage.adopted->flags & (writes ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY)) != 0) {
                fail("the host's cl_mem behind {} is {}", storage.title(),
                     writes ? "CL_MEM_READ_ONLY, but the kernel may write it. If it does not, pass only_read(view)"
                            : "CL_MEM_WRITE_ONLY, but the kernel reads it");
            }
            if (const std::size_t limit = storage.engine.device.constant_memory;
                parameter.space == AddressSpace::constant && view.size_bytes() > limit) {
                fail("{} bytes of {} exceed the device's {} bytes of constant memory", view.size_bytes(),
                     storage.title(), limit);
            }
            require_no_loans(storage, "launch on");
            require_fit(view);
            return {&storage, Access::offset_bytes(view)};
        } catch (const ArgumentError& error) {
            refuse(kernel_, parameter, error.what());
        }
    }

    /// OpenCL leaves a launch undefined if it is given overlapping sub-buffers and writes one. A with_offset() view
    /// takes the sub-buffer of the whole buffer, so beside it, a plain view of a part of that buffer needs a copy.
    bool is_usable_in_place(const BoundView& bound) const {
        if (bound.with_offset || (bound.place.offset == 0 && !bound.is_constant)) {
            return true;
        }
        const auto any_on_this_buffer = [&](bool BoundView::*fact) {
            return std::ranges::any_of(views_, [&](const BoundView& other) {
                return other.place.storage == bound.place.storage && other.*fact;
            });
        };
        return bound.view->is_aligned() &&
               !(any_on_this_buffer(&BoundView::with_offset) && any_on_this_buffer(&BoundView::writes));
    }

    cl_mem handle_for(const BoundView& bound) const {
        if (bound.view->empty()) {
            return nullptr;
        }
        const Place place = bound.seen();
        // The whole buffer's sub-buffer outlives changes of size, so it is preferred. But it may be too large for
        // constant memory, and it would overlap the sub-buffer that any other view of this buffer needs.
        const auto needs_own_sub_buffer = [&](const BoundView& other) {
            return other.seen().storage == place.storage && !other.view->empty() &&
                   (other.staged != nullptr || !other.with_offset) && (other.seen().offset != 0 || other.is_constant);
        };
        const bool takes_whole =
            (bound.with_offset && bound.staged == nullptr) || std::ranges::none_of(views_, needs_own_sub_buffer);
        return (takes_whole ? commands_.handle(*place.storage)
                            : commands_.sub_buffer(place, bound.view->size_bytes()))();
    }

    void stage(Place to, Place from, const RawView& view) const {
        commands_.copy(to, from, view.size_bytes(), view.name());
        commands_.lock()->bytes_staged += view.size_bytes();
    }

    Submitter& commands_;
    cl_kernel handle_;
    const KernelInfo& kernel_;
    Usage& launches_;
    std::pmr::vector<BoundView> views_;
    ImageArguments images_;
};

} // namespace
} // namespace clbuf::detail

namespace clbuf {

using namespace detail;

void Kernel::launch(const Range& range, std::span<const Argument> arguments) const {
    Engine& engine = *state_->module->engine;
    std::array<std::byte, 2048> stack; // NOLINT: raw storage for the arena
    std::pmr::monotonic_buffer_resource arena(stack.data(), stack.size());
    std::pmr::vector<Storage*> buffers(&arena);
    buffers.reserve(arguments.size());
    for (const Argument& argument : arguments) {
        Storage* const buffer = argument.view() != nullptr ? Access::storage(*argument.view()).get() : nullptr;
        if (buffer != nullptr && &buffer->engine == &engine) {
            buffers.push_back(buffer);
        }
    }

    std::list<StagedView> all_staged;
    const auto try_to_submit = [&] {
        Submitter commands(engine, buffers);
        const Geometry geometry = resolve(range, state_->entry->info, engine.device);
        Launch launch(commands, *state_->entry, arena);
        launch.bind(arguments);
        if (range.empty()) {
            return true;
        }
        const bool is_ready = launch.find_staged(all_staged, guarded_);
        if (is_ready) {
            launch.run(range, geometry, all_staged);
        }
        return is_ready;
    };
    while (!try_to_submit()) {
        for (StagedView& staged : all_staged) {
            staged.allocate();
            buffers.push_back(&*staged.scratch);
        }
    }
    for (StagedView& staged : all_staged) {
        if (staged.guard) {
            staged.guard->inspect(*staged.scratch);
        }
    }
}

} // namespace clbuf
