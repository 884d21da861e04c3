#include "device/trace.hpp"

#include "base/immortal.hpp"
#include "base/text.hpp"

#include <cerrno>
#include <fstream>
#include <map>
#include <mutex>

namespace clbuf::detail {
namespace {

constexpr std::string_view trace_end = "\n]}\n";

std::string json_string(std::string_view text) {
    std::string quoted = "\"";
    for (const char letter : text) {
        const bool plain = static_cast<unsigned char>(letter) >= ' ' && letter != '"' && letter != '\\';
        quoted += plain ? std::string(1, letter) : fmt::format("\\u{:04x}", static_cast<int>(letter));
    }
    return quoted + '"';
}

double microseconds(Profiler::Time time) {
    return static_cast<double>(time) / 1e3;
}

void write_events(std::ostream& out, std::size_t process, const Profiler& profiler, const Device& device) {
    out << fmt::format(R"({{"ph":"M","name":"process_name","pid":{},"args":{{"name":{}}}}})", process,
                       json_string(device.name));
    std::set<std::size_t> lanes;
    for (const Profiler::Span& span : profiler.spans()) {
        const std::size_t thread = 1000 * process + span.lane;
        if (lanes.insert(span.lane).second) {
            out << ",\n"
                << fmt::format(R"({{"ph":"M","name":"thread_name","pid":{},"tid":{},"args":{{"name":"queue {}"}}}})",
                               process, thread, span.lane);
        }
        const auto [kind, name, bytes] = span.label;
        const std::string title =
            kind == CommandKind::kernel ? std::string(name) : fmt::format("{} {}", to_string(kind), name);
        out << ",\n"
            << fmt::format(
                   R"({{"ph":"X","name":{},"cat":"{}","pid":{},"tid":{},"ts":{:.3f},"dur":{:.3f},"args":{{"bytes":{}}}}})",
                   json_string(trimmed(title)), to_string(kind), process, thread,
                   microseconds(profiler.host_start(span)), microseconds(span.duration), bytes);
    }
    for (const Profiler::MemorySample& sample : profiler.memory()) {
        out << ",\n"
            << fmt::format(R"({{"ph":"C","name":"memory","pid":{},"ts":{:.3f},"args":{{"in use":{},"idle":{}}}}})",
                           process, microseconds(sample.time), sample.in_use, sample.held - sample.in_use);
    }
}

void require_good(const std::ostream& out, const std::filesystem::path& file) {
    if (!out) {
        fail("cannot write the trace '{}': {}", file.string(), std::generic_category().message(errno));
    }
}

/// The first context starts the file. A later one writes over its end.
void write_process(const std::filesystem::path& file, std::size_t process, const Profiler& profiler,
                   const Device& device) {
    std::ofstream out(file, process == 1 ? std::ios::binary : std::ios::binary | std::ios::in);
    if (process > 1) {
        out.seekp(-std::ssize(trace_end), std::ios::end);
    }
    out << (process == 1 ? "{\"traceEvents\":[\n" : ",\n");
    write_events(out, process, profiler, device);
    require_good((out << trace_end).flush(), file);
}

struct SharedTraces {
    std::mutex mutex;
    std::map<std::filesystem::path, std::size_t> contexts_written;
};

} // namespace

void require_trace_file(const std::filesystem::path& file) {
    require_good(std::ofstream(file, std::ios::app), file);
}

void write_trace(const std::filesystem::path& file, const Profiler& profiler, const Device& device) {
    write_process(file, 1, profiler, device);
}

void add_to_trace(const std::filesystem::path& file, const Profiler& profiler, const Device& device) {
    auto& traces = immortal<SharedTraces>();
    const std::lock_guard lock(traces.mutex);
    std::size_t& written = traces.contexts_written[file];
    std::error_code gone;
    written = std::filesystem::is_empty(file, gone) || gone ? 1 : written + 1;
    write_process(file, written, profiler, device);
}

} // namespace clbuf::detail
