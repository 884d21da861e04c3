#include "buffer/checks.hpp"

#include <clbuf/append.hpp>
#include <clbuf/buffer.hpp>

#include <limits>
#include <list>

namespace clbuf {

using namespace detail;

namespace {

constexpr std::size_t most_appended = std::numeric_limits<std::uint32_t>::max();

/// One target for the length of the call. Unless it is committed, it returns to its old count.
class Appending {
public:
    explicit Appending(Buffer& target)
        : target_(target), old_count_(target.count()), counter_(target.context(), 2, uninitialized) {
        require_countable(old_count_);
    }
    Appending(const Appending&) = delete;
    Appending& operator=(const Appending&) = delete;

    ~Appending() {
        if (const Storage* storage = Access::storage(whole_).get()) {
            storage->engine.log.absorb("after an appending launch",
                                       [&] { target_.resize(committed_ ? needed_ : old_count_); });
        }
    }

    /// Opens all of the target's capacity to the kernel, and adds its three arguments.
    void open(std::vector<Argument>& arguments) {
        if (needed_ > target_.capacity()) {
            target_.resize(old_count_);
            Access::extend(target_, needed_);
        }
        capacity_ = std::min(target_.capacity(), most_appended);
        Access::extend(target_, capacity_);
        whole_ = target_;
        counter_.upload({static_cast<std::uint32_t>(old_count_), 0});
        arguments.insert(arguments.end(), {whole_, counter_, capacity_});
    }

    /// Waits for the kernel, and tells whether all that it appended had room.
    bool had_room() {
        const std::vector<std::uint32_t> words = counter_.download();
        needed_ = words[0] + (std::size_t{words[1]} << 32U);
        require_countable(needed_);
        return needed_ <= capacity_;
    }

    void commit() noexcept { committed_ = true; }

private:
    void require_countable(std::size_t count) const {
        if (count > most_appended) {
            fail("appending would give {} {} elements; the limit is {}", buffer_title(target_.name()), count,
                 most_appended);
        }
    }

    Buffer& target_;
    std::size_t old_count_;
    BufferGPU<std::uint32_t> counter_;
    RawView whole_;
    std::size_t capacity_ = 0;
    std::size_t needed_ = 0;
    bool committed_ = false;
};

/// A second run would see the first one's writes, through any argument but a target.
void require_repeatable(const KernelInfo& kernel, std::span<const AppendingArgument> arguments) {
    std::vector<const Storage*> targets;
    std::vector<const Storage*> all;
    std::size_t index = 0;
    for (const AppendingArgument& given : arguments) {
        if (const auto* target = std::get_if<AppendTarget>(&given)) {
            all.push_back(targets.emplace_back(&storage_of(target->buffer->view())));
            index += 3;
            continue;
        }
        const auto& argument = std::get<Argument>(given);
        const bool is_memory =
            argument.view() != nullptr || argument.image() != nullptr || argument.native() != nullptr;
        if (is_memory && argument.assurance() != Assurance::only_read && index < kernel.parameters.size()) {
            if (const Parameter& parameter = kernel.parameters[index];
                parameter.space == AddressSpace::global && !parameter.is_const) {
                fail(
                    "kernel '{}', parameter '{}': an appending launch may run twice, so its other memory must be const",
                    kernel.name, parameter.declaration());
            }
        }
        if (argument.view() != nullptr) {
            all.push_back(&storage_of(*argument.view()));
        }
        index += argument.kind() == Argument::Kind::memory_with_offset ? 2 : 1;
    }
    if (targets.empty()) {
        fail("kernel '{}': an appending launch needs an append_to() argument", kernel.name);
    }
    for (const Storage* target : targets) {
        if (std::ranges::count(all, target) > 1) {
            fail("kernel '{}': {} is appended to, and so cannot be another argument too", kernel.name, target->title());
        }
    }
}

} // namespace

void launch_appending_with(const Kernel& kernel, const Range& range, std::span<const AppendingArgument> arguments) {
    require_repeatable(kernel.info(), arguments);
    std::list<Appending> targets;
    for (const AppendingArgument& given : arguments) {
        if (const auto* target = std::get_if<AppendTarget>(&given)) {
            targets.emplace_back(*target->buffer);
        }
    }
    do {
        std::vector<Argument> expanded;
        auto target = targets.begin();
        for (const AppendingArgument& given : arguments) {
            if (const auto* argument = std::get_if<Argument>(&given)) {
                expanded.push_back(*argument);
            } else {
                (target++)->open(expanded);
            }
        }
        kernel.launch(range, expanded);
    } while (std::ranges::count_if(targets, &Appending::had_room) < std::ssize(targets));
    std::ranges::for_each(targets, &Appending::commit);
}

} // namespace clbuf
