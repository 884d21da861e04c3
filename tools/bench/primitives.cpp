// The primitives beside Boost.Compute: "primitives" has one type and size, and "primitives-sweep" every primitive,
// type and size. Narrow either with --only, as in `--only sort --only ' float ' --only 1e5`.
#include "harness.hpp"
#include "primitives_boost.hpp"

#include <clbuf/algorithm.hpp>

#include <spdlog/fmt/fmt.h>

#include <bit>
#include <cmath>
#include <map>

namespace clbuf::bench {
namespace {

using Indices = BufferGPU<std::uint32_t>;

/// Shuffles the numbers below 2^bits.
std::uint64_t scramble(std::uint64_t number, int bits) {
    const std::uint64_t mask = ~std::uint64_t{0} >> (64 - bits);
    for (int round = 0; round < 3; ++round) {
        number = (number + 1) * 0x9e3779b97f4a7c15 & mask;
        number ^= number >> (bits / 2);
    }
    return number;
}

/// Times the primitives for one type and count. A result is right when it has the same bytes as Boost.Compute's.
template <class T>
class Contests {
public:
    Contests(const Context& context, std::size_t count, std::string size_name, std::map<std::string, Row> targets = {})
        : context_(context), count_(count), size_name_(std::move(size_name)), targets_(std::move(targets)) {}

    void run() {
        reductions();
        scans();
        sorts();
        compaction();
        runs();
        selection();
        permutations();
        counting();
    }

private:
    using Values = BufferGPU<T>;
    using Peer = Boost<T>;
    using Step = std::function<void()>;

    std::string title(const std::string& primitive) const {
        return fmt::format("{} {} {}", primitive, value_type_of<T>.name(), size_name_);
    }

    bool wants(const std::string& primitive) const {
        return wanted(title(primitive)) && (targets_.empty() || targets_.contains(primitive));
    }

    /// Takes turns, so that a busy moment on the machine hits both. `prepare` runs untimed before each call.
    void contest(const std::string& primitive, const Step& ours, const Step& peer, const std::function<bool()>& agree,
                 const Step& prepare_ours = {}, const Step& prepare_peer = {}) const {
        if (!wants(primitive)) {
            return;
        }
        const Repeats repeats{.at_least = 1, .seconds = targets_.empty() ? 0.01 : 0.1};
        std::vector<double> our_times;
        std::vector<double> peer_times;
        // In the sweep, a slow peer gets one turn.
        while (our_times.size() < 3 && (peer_times.empty() || peer_times.front() < 200 || !targets_.empty())) {
            our_times.push_back(median_ms(context_, ours, repeats, prepare_ours));
            peer_times.push_back(median_ms(context_, peer, repeats, prepare_peer));
        }
        require(agree(), title(primitive));
        Row row = targets_.empty() ? Row{} : targets_.at(primitive);
        row.work = title(primitive);
        row.value = quantile(our_times, 0.5);
        row.peer = "Boost.Compute";
        row.peer_value = quantile(peer_times, 0.5);
        report(row);
    }

    template <class Ours, class Theirs>
    void contest_on_host(const std::string& primitive, Ours ours, Theirs peer) const {
        decltype(ours()) our_result{};
        decltype(ours()) peer_result{};
        contest(
            primitive, [&] { our_result = ours(); }, [&] { peer_result = peer(); },
            [&] { return our_result == peer_result; });
    }

    /// Inputs are made when a wanted contest first needs them.
    template <class U, class Make>
    const BufferGPU<U>& lazily(BufferGPU<U>& buffer, Make make) const {
        if (buffer.empty()) {
            std::vector<U> values(count_);
            for (std::size_t i = 0; i < count_; ++i) {
                values[i] = static_cast<U>(make(i));
            }
            buffer.assign(values);
        }
        return buffer;
    }

    /// Integers with every bit random, or floats from -1 to 1.
    const Values& random() {
        return lazily(random_, [](std::size_t i) {
            const auto bits = static_cast<std::int64_t>(scramble(i, 64));
            return std::is_integral_v<T> ? static_cast<T>(bits) : static_cast<T>(static_cast<double>(bits) * 0x1p-63);
        });
    }

    /// -1, 0 and 1, whose sums are exact in any order.
    const Values& steps() {
        return lazily(steps_, [](std::size_t i) { return static_cast<int>(scramble(i, 64) % 3) - 1; });
    }

    const Indices& shuffled() {
        return lazily(shuffled_, [&](std::size_t i) {
            do {
                i = scramble(i, 64 - std::countl_zero(count_ - 1));
            } while (i >= count_);
            return i;
        });
    }

    template <class U = T>
    BufferGPU<U> blank() const {
        return {context_, count_, uninitialized};
    }

    void reductions() {
        contest_on_host(
            "reduce", [&] { return reduce(steps()); }, [&] { return Peer::sum(steps()); });
        contest_on_host(
            "min", [&] { return reduce(random(), Reduction::min); }, [&] { return Peer::min(random()); });
        contest_on_host(
            "min_element", [&] { return min_element(random()).index; }, [&] { return Peer::min_element(random()); });
        contest_on_host(
            "bounds",
            [&] {
                const auto box = bounds(random());
                return std::pair(box.min[0], box.max[0]);
            },
            [&] { return std::pair(Peer::min(random()), Peer::max(random())); });
    }

    void scans() {
        Values ours = blank();
        Values theirs = blank();
        const auto agree = [&] { return same_bytes(ours, theirs); };
        contest(
            "exclusive_scan", [&] { exclusive_scan(steps(), ours); }, [&] { Peer::exclusive_scan(steps(), theirs); },
            agree);
        contest(
            "inclusive_scan", [&] { inclusive_scan(steps(), ours); }, [&] { Peer::inclusive_scan(steps(), theirs); },
            agree);
    }

    void sorts() {
        Values ours = blank();
        Values theirs = blank();
        contest(
            "sort", [&] { sort(ours); }, [&] { Peer::sort(theirs); }, [&] { return same_bytes(ours, theirs); },
            [&] { ours.copy_from(random()); }, [&] { theirs.copy_from(random()); });

        Indices our_values = blank<std::uint32_t>();
        Indices their_values = blank<std::uint32_t>();
        const auto refill = [&](Values& keys, Indices& values) {
            keys.copy_from(random());
            values.copy_from(shuffled());
        };
        contest(
            "sort_by_key", [&] { sort_by_key(ours, our_values); }, [&] { Peer::sort_by_key(theirs, their_values); },
            [&] { return same_bytes(ours, theirs) && same_bytes(our_values, their_values); },
            [&] { refill(ours, our_values); }, [&] { refill(theirs, their_values); });
    }

    void compaction() {
        if (!wants("compact")) {
            return;
        }
        const std::vector<T> values = steps().download();
        BufferGPU<std::uint8_t> flags(context_);
        lazily(flags, [&](std::size_t i) { return values[i] > 0; });
        Values ours = blank();
        Values theirs = blank();
        std::size_t our_count = 0;
        std::size_t their_count = 0;
        contest(
            "compact", [&] { our_count = compact(steps(), flags, ours); },
            [&] { their_count = Peer::copy_positive(steps(), theirs); },
            [&] { return same_bytes(ours.view(0, our_count), theirs.view(0, their_count)); });
    }

    void runs() {
        Values ours = blank();
        Values theirs = blank();
        std::size_t their_count = 0;
        const auto agree = [&] { return same_bytes(ours, theirs.view(0, their_count)); };
        contest(
            "unique", [&] { clbuf::unique(steps(), ours); }, [&] { their_count = Peer::unique(steps(), theirs); },
            agree);

        Indices our_keys = blank<std::uint32_t>();
        Indices their_keys = blank<std::uint32_t>();
        const auto sum_runs = [&](const std::string& primitive, const auto& starts_run) {
            Indices keys(context_);
            std::uint32_t key = 0;
            const auto make_keys = [&] { lazily(keys, [&](std::size_t i) { return key += starts_run(i) ? 1 : 0; }); };
            contest(
                primitive, [&] { reduce_by_key(keys, steps(), our_keys, ours); },
                [&] { their_count = Peer::sum_by_key(keys, steps(), their_keys, theirs); },
                [&] { return agree() && same_bytes(our_keys, their_keys.view(0, their_count)); }, make_keys);
        };
        sum_runs("reduce_by_key, runs of 1", [](std::size_t) { return true; });
        sum_runs("reduce_by_key, runs of about 6", [](std::size_t i) { return scramble(i, 64) % 6 == 0; });
        sum_runs("reduce_by_key, one run", [](std::size_t) { return false; });
    }

    void selection() {
        const std::vector<std::size_t> median{count_ / 2};
        Values reordered = blank();
        T ours{};
        T theirs{};
        contest(
            "select_ranks", [&] { ours = select_ranks(random(), median).front(); },
            [&] { theirs = Peer::value_at_rank(reordered, median.front()); }, [&] { return ours == theirs; }, {},
            [&] { reordered.copy_from(random()); });
    }

    /// Boost.Compute never checks an index. The rows named "+check" are clbuf's default, which does.
    void permutations() {
        Values ours = blank();
        Values theirs = blank();
        const auto agree = [&] { return same_bytes(ours, theirs); };
        for (const OutOfRange policy : {OutOfRange::skip, OutOfRange::refuse}) {
            const std::string suffix = policy == OutOfRange::skip ? "" : "+check";
            contest(
                "gather" + suffix, [&] { gather(random(), shuffled(), ours, policy); },
                [&] { Peer::gather(random(), shuffled(), theirs); }, agree);
            contest(
                "scatter" + suffix, [&] { scatter(random(), shuffled(), ours, policy); },
                [&] { Peer::scatter(random(), shuffled(), theirs); }, agree);
        }
    }

    void counting() {
        Values values(context_);
        const auto bytes = [&]() -> const Values& {
            return lazily(values, [](std::size_t i) { return scramble(i, 64) >> 56; });
        };
        Indices ours(context_, 256);
        Indices theirs(context_, 256);
        contest(
            "histogram", [&] { histogram(bytes(), ours, 0, std::is_integral_v<T> ? 255 : 256); },
            [&] { Peer::count_bytes(bytes(), theirs); }, [&] { return same_bytes(ours, theirs); });
    }

    const Context& context_;
    std::size_t count_;
    std::string size_name_;
    std::map<std::string, Row> targets_;
    Values random_{context_};
    Values steps_{context_};
    Indices shuffled_{context_};
};

/// On a CPU, reduce and scan also meet their targets with 80% of a copy kernel's bandwidth.
void report_bandwidth(const Context& context, std::size_t count) {
    Indices input(context, count, uninitialized);
    Indices output(context, count, uninitialized);
    input.fill(1);
    const auto rate = [&](std::size_t bytes_per_value, const std::function<void()>& work) {
        return static_cast<double>(count * bytes_per_value) / median_ms(context, work) / 1e6;
    };
    const double copy = rate(8, [&] { copy_with_kernel(input, output); });
    const auto report_rate = [&](const char* work, double value) {
        report({work, value, "GB/s", "copy kernel", copy, {}, on(context, 0.8, {})});
    };
    std::uint32_t sum = 0;
    report_rate("reduce bandwidth", rate(4, [&] { sum = reduce(input); }));
    report_rate("scan bandwidth", rate(8, [&] { inclusive_scan(input, output); }));
    require(sum == count && output.view(count - 1, 1).download()[0] == count, "bandwidth");
}

void run_primitive_targets(const Context& context) {
    constexpr std::size_t count = std::size_t{1} << 24;
    const auto row = [&](double cpu_speedup, double gpu_ms) {
        return Row{.target = on(context, {}, gpu_ms), .target_speedup = on(context, cpu_speedup, {})};
    };
    std::map<std::string, Row> rows{
        {"reduce", row(1.3, 0.055)}, {"exclusive_scan", row(1.3, 0.1)}, {"sort_by_key", row(8, 0.9)}};
    for (const char* primitive : {"compact", "unique", "reduce_by_key, runs of 1", "reduce_by_key, runs of about 6",
                                  "reduce_by_key, one run", "select_ranks", "gather", "gather+check", "scatter"}) {
        rows[primitive] = {};
    }
    Contests<std::uint32_t>(context, count, "2^24", rows).run();
    if (wanted("bandwidth")) {
        report_bandwidth(context, count);
    }
}

template <class... Types>
void sweep_types(const Context& context) {
    for (const int exponent : {3, 5, 7, 8}) {
        const auto count = static_cast<std::size_t>(std::pow(10, exponent));
        (Contests<Types>(context, count, fmt::format("1e{}", exponent)).run(), ...);
    }
}

const Suite primitive_targets("primitives", run_primitive_targets);
const Suite primitive_sweep("primitives-sweep",
                            sweep_types<std::uint32_t, std::int32_t, std::uint64_t, std::int64_t, float, double>,
                            false);

} // namespace
} // namespace clbuf::bench
