#include "mesh/analysis/shapes.hpp"
#include "support/contexts.hpp"
#include "support/errors.hpp"

#include <clbuf/mesh/batch_work.hpp>
#include <clbuf/mesh/compare.hpp>

#include <algorithm>
#include <atomic>
#include <thread>

using namespace clbuf;
using namespace clbuf::mesh;
using namespace clbuf::test::shapes;
using clbuf::test::shared_context;

namespace {

/// Sheets of different sizes, far from the origin.
Mesh nth_sheet(std::size_t index) {
    const auto n = static_cast<double>(index);
    return transformed(hills(static_cast<std::uint32_t>(5 + 9 * index), 0.07 * n),
                       {.translation = {5e5, 5e6, 0.01 * n}});
}

void check_entry(const std::optional<BatchEntry>& entry, const Mesh& from, const Mesh& to) {
    REQUIRE(entry);
    const Deviation wanted = *compare(shared_context(), from, to).a_to_b;
    CHECK(entry->all.count == wanted.all.count);
    CHECK(entry->all.mean == doctest::Approx(wanted.all.mean).epsilon(1e-6));
    CHECK(entry->all.rms == doctest::Approx(wanted.all.rms).epsilon(1e-6));
    CHECK(entry->all.max == doctest::Approx(wanted.all.max).epsilon(1e-6));
    // Rounding may put a closest point just on or just off the rim.
    CHECK(entry->overlap.count == doctest::Approx(static_cast<double>(wanted.overlap.count)).epsilon(1e-4));
    CHECK(entry->overlap.rms == doctest::Approx(wanted.overlap.rms).epsilon(1e-6));
    CHECK(entry->surface.mean == doctest::Approx(wanted.surface->all.mean).epsilon(0.01).scale(1e-6));
    CHECK(entry->surface_overlap.rms == doctest::Approx(wanted.surface->overlap.rms).epsilon(0.01).scale(1e-6));
}

} // namespace

TEST_CASE("a batch of two cubes [small]") {
    const BatchResult result =
        compare_batch({&shared_context(), 1}, 2, [](std::size_t i) { return cube(i == 0 ? 1 : 3); },
                      {.reference = 1, .by_area = false});
    CHECK(result.at(0, 1)->all.mean == doctest::Approx(2));
    CHECK(result.at(0, 1)->overlap.max == doctest::Approx(2));
    CHECK_FALSE(result.at(1, 0));
    CHECK(result.at(1, 1)->all.rms == 0);
    CHECK_FALSE(result.at(0, 0));
    test::check_throws<ArgumentError>([&] { result.at(2, 0); }, {"2 meshes"});
}

TEST_CASE("a batch on two contexts agrees with single comparisons [threads]") {
    // The second has memory of its own, as a graphics card does.
    const Context contexts[] = {shared_context(), Context(test::with_shared_memory(false))};
    std::vector<double> shares;
    const BatchResult result =
        compare_batch(contexts, 4, nth_sheet, {}, {[&](double done) { shares.push_back(done); }});
    const BatchResult one = compare_batch({&contexts[1], 1}, 4, nth_sheet, {.reference = 2, .from_reference = true});
    for (std::size_t from = 0; from < 4; ++from) {
        for (std::size_t to = 0; to < 4; ++to) {
            check_entry(result.at(from, to), nth_sheet(from), nth_sheet(to));
            CHECK(one.at(from, to).has_value() == (from == 2 || to == 2));
        }
        check_entry(one.at(2, from), nth_sheet(2), nth_sheet(from));
    }
    CHECK(std::is_sorted(shares.begin(), shares.end()));
    CHECK(shares.back() == 1);
}

TEST_CASE("a bad mesh costs only its row and column") {
    const auto load = [](std::size_t index) -> Mesh {
        if (index == 1) {
            throw ArgumentError("unreadable");
        }
        return index == 2   ? Mesh{.vertices = cube(2).vertices}
               : index == 3 ? Mesh{cube().vertices, {{0, 1, 9}}}
                            : cube();
    };
    const BatchResult result = compare_batch({&shared_context(), 1}, 5, load);
    CHECK(result.errors[1] == "unreadable");
    CHECK(result.errors[2].empty());
    CHECK(result.errors[3].find("vertex 9") != std::string::npos);
    for (std::size_t from = 0; from < 5; ++from) {
        for (std::size_t to = 0; to < 5; ++to) {
            CHECK(result.at(from, to).has_value() == (from % 2 == 0 && to % 2 == 0));
        }
    }
}

TEST_CASE("a batch stays within a budget that holds neither all the points nor the largest tree") {
    constexpr std::size_t budget = 1 << 20;
    const Context small({.memory_budget = budget});
    const auto load = [](std::size_t index) {
        return index == 0 ? hills(100) : hills(12, 0.1 * static_cast<double>(index));
    };
    const BatchResult result = compare_batch({&small, 1}, 3, load);
    CHECK(small.stats().peak_bytes_held <= budget);
    check_entry(result.at(0, 1), load(0), load(1));
    check_entry(result.at(2, 1), load(2), load(1));
    check_entry(result.at(1, 0), load(1), load(0));
    CHECK(result.errors[0].empty());
}

TEST_CASE("a batch finds the largest distance inside a face when asked to") {
    const auto load = [](std::size_t index) {
        return index == 0 ? flat_sheet(1, 0, 0) : with_holes(flat_sheet(3, 0, 0), 10);
    };
    const BatchResult result = compare_batch({&shared_context(), 1}, 2, load, {.finds_maxima = true});
    // The hole is a right triangle with legs of a third, and the answer is the radius of its incircle.
    CHECK(result.at(0, 1)->surface.max == doctest::Approx((2 - std::numbers::sqrt2) / 6).epsilon(1e-3).scale(0));
    CHECK(result.at(0, 1)->all.max == 0);
}

TEST_CASE("a mesh too large for the host costs only its row and column") {
    const auto load = [](std::size_t index) { return index == 0 ? throw std::bad_alloc() : cube(); };
    const BatchResult result = compare_batch({&shared_context(), 1}, 2, load);
    CHECK(result.errors[0].find("too large") != std::string::npos);
    CHECK(result.at(1, 1));
}

TEST_CASE("a batch can keep to the calling thread") {
    const auto load = [caller = std::this_thread::get_id()](std::size_t) {
        CHECK(std::this_thread::get_id() == caller);
        return cube();
    };
    CHECK(compare_batch({&shared_context(), 1}, 3, load, {.loading_threads = 0}).at(2, 1)->all.count == 8);
}

TEST_CASE("a batch can be stopped [threads]") {
    std::stop_source source;
    const Monitor monitor{[&](double done) { done > 0.2 && source.request_stop(); }, source.get_token()};
    const Context contexts[] = {shared_context(), shared_context()};
    CHECK_THROWS_AS(compare_batch(contexts, 6, nth_sheet, {}, monitor), Cancelled);
}

TEST_CASE("a batch's percentiles are those of a comparison") {
    const BatchResult result = compare_batch({&shared_context(), 1}, 3, nth_sheet, {.finds_percentiles = true});
    check_entry(result.at(2, 1), nth_sheet(2), nth_sheet(1));
    const BatchEntry entry = result.at(2, 1).value();
    const Deviation wanted = *compare(shared_context(), nth_sheet(2), nth_sheet(1)).a_to_b;
    CHECK(entry.all.median == doctest::Approx(wanted.all.median).epsilon(1e-6));
    CHECK(entry.overlap.p95 == doctest::Approx(wanted.overlap.p95).epsilon(1e-6));
    CHECK(entry.surface.p95 == doctest::Approx(wanted.surface->all.p95).epsilon(0.02).scale(0));
    CHECK(entry.surface_overlap.median == doctest::Approx(wanted.surface->overlap.median).epsilon(0.02).scale(0));
}

TEST_CASE("an aligned batch measures shapes, in the units of the mesh that it aligns to") {
    const auto in_place = [](std::size_t index) { return hills(static_cast<std::uint32_t>(30 - 5 * index)); };
    const auto load = [&](std::size_t index) {
        const auto n = static_cast<double>(index);
        return transformed(in_place(index), motion(10 * n, {1, n, 2}, {3 * n, 1e4 * n, 0}, 1 + 0.1 * n));
    };
    const BatchResult result =
        compare_batch({&shared_context(), 1}, 3, load, {.align = AlignOptions{.with_scale = true}});
    const auto aligned = [&](std::size_t index) {
        return transformed(load(index), result.alignments[index].value().transform);
    };
    const double wanted = compare(shared_context(), aligned(1), aligned(2)).a_to_b->all.rms;
    CHECK(result.at(1, 2).value().all.rms == doctest::Approx(wanted).epsilon(1e-3).scale(0));
    CHECK(wanted < 1.2 * compare(shared_context(), in_place(1), in_place(2)).a_to_b->all.rms);
}

TEST_CASE("a mesh that changes while a batch runs is reported") {
    // This budget keeps no mesh for long, so each is loaded again.
    const Context small({.memory_budget = 1 << 20});
    std::atomic<int> loads = 0;
    const auto load = [&](std::size_t index) { return hills(40, index == 3 ? 0.1 * ++loads : 0); };
    const BatchResult result = compare_batch({&small, 1}, 8, load, {.loading_threads = 0, .by_area = false});
    CHECK(result.errors[3].find("different when it was read again") != std::string::npos);
    CHECK(result.at(7, 6));
}

TEST_CASE("a batch measures each pair that its ledger needs once, whichever worker is free [threads]") {
    struct Ledger final : BatchLedger {
        bool needs(std::size_t from, std::size_t to) override { return from == 2 || to >= from + 3; }
        void enter(const BatchMember&) override {}
        void enter(const BatchFailure& failure) override { FAIL(failure.reason); }
        void enter(std::span<const PlacedMesh> rows, const PlacedMesh& column,
                   std::span<const std::optional<BatchEntry>> entries) override {
            for (std::size_t i = 0; i < rows.size(); ++i) {
                times[rows[i].number][column.number] += entries[i] ? 1 : 0;
            }
        }

        int times[6][6] = {};
    } ledger;
    const BatchOptions options{.by_area = false};
    const auto load = [](std::size_t index) { return cube(1.0 + static_cast<double>(index)); };
    const std::unique_ptr<BatchWorker> workers[] = {make_batch_worker(shared_context(), load, options),
                                                    make_batch_worker(shared_context(), load, options)};
    run_batch(workers, 6, options, ledger);
    for (std::size_t pair = 0; pair < 36; ++pair) {
        CHECK(ledger.times[pair / 6][pair % 6] == (ledger.needs(pair / 6, pair % 6) ? 1 : 0));
    }
}
