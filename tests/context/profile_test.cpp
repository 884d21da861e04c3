#include "support/contexts.hpp"
#include "support/environment.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

#include <clbuf/clbuf.hpp>

#include <nlohmann/json.hpp>

#include <set>
#include <sstream>

using namespace clbuf;
using test::check_throws;

TEST_CASE("a profile sums up each kernel and each kind of transfer") {
    const Context context(test::with_shared_memory(false, {.guard = false, .profile = true}));
    const Kernel idle = Module::from_source(context, "kernel void idle(int unused) {}").kernel("idle");
    BufferGPU<int> values(context, std::vector(1 << 20, 1), {.name = "values"});
    for (int launch = 0; launch < 200; ++launch) {
        idle(Range{1}, 0);
    }
    values.view(0, 2).download();

    const Profile profile = context.profile();
    std::set<std::tuple<CommandKind, std::string, std::size_t, std::size_t>> seen;
    for (const ProfileEntry& entry : profile.entries) {
        seen.emplace(entry.kind, entry.name, entry.count, entry.bytes);
        CHECK(entry.total_ms >= entry.median_ms);
    }
    CHECK(profile.entries.front().total_ms > 0);
    CHECK((seen == decltype(seen){{CommandKind::kernel, "idle", 200, 0},
                                  {CommandKind::upload, "values", 1, 4 << 20},
                                  {CommandKind::download, "values", 1, 8}}));
    CHECK((std::ostringstream() << profile).str().find("4 MiB  upload values") != std::string::npos);
    context.reset_profile();
    CHECK(context.profile().entries.empty());
    check_throws<ArgumentError>([] { Context({.trace_file = ""}).profile(); }, {"does not profile"});
}

TEST_CASE("a trace has a track for each queue of each context, and a memory counter") {
    const test::TempFolder folder;
    const auto file = folder.write("a trace.json", "stale");
    const std::string name = "\"quoted\" \\ \n é";
    const test::ScopedVariable variable("CLBUF_TRACE", file.string());
    for (int repeat = 0; repeat < 2; ++repeat) {
        const Context context;
        BufferGPU<int> values(context, 1000, {.name = name});
        const QueueScope scope(context);
        values.download();
    }

    std::set<int> tracks;
    std::size_t most_in_use = 0;
    std::vector<std::string> names;
    const auto trace = nlohmann::json::parse(test::read_file(file));
    for (const auto& event : trace["traceEvents"]) {
        if (event["ph"] == "X") {
            tracks.insert(event["tid"].get<int>());
            names.push_back(event["name"]);
            CHECK(event["ts"] >= 0);
        } else if (event["ph"] == "C") {
            most_in_use = std::max(most_in_use, event["args"]["in use"].get<std::size_t>());
        }
    }
    CHECK(tracks.size() == 4);
    CHECK(std::ranges::count(names, "download " + name) == 2);
    CHECK(most_in_use == 4096);
    check_throws<ArgumentError>([&] { Context({.trace_file = folder.path() / "no/trace.json"}); },
                                {"no/trace.json", "No such file"});
}
