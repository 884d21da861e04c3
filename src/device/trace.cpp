#include "device/trace.hpp"

#include "base/immortal.hpp"
#include "base/text.hpp"

#include <clbuf/replace_file.hpp>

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

[[noreturn]] void fail_writing(const std::filesystem::path& file, int error,
                               const std::error_category& category = std::generic_category()) {
    fail("cannot write the trace '{}': {}", file.string(), category.message(error));
}

/// Writes more events over the end of a trace. If that fails, the trace gets its old end back.
void extend_trace(const std::filesystem::path& file, std::size_t size, const std::string& events) {
    const auto write_end = [&](const std::string& text) {
        std::ofstream out(file, std::ios::binary | std::ios::in);
        return !(out.seekp(static_cast<std::streamoff>(size - trace_end.size())) << text << trace_end).flush().fail();
    };
    if (!write_end(",\n" + events)) {
        const int error = errno;
        std::filesystem::resize_file(file, size);
        write_end("");
        fail_writing(file, error);
    }
}

struct SharedTraces {
    std::mutex mutex;
    std::map<std::filesystem::path, std::size_t> contexts_written;
};

} // namespace

std::string trace_events(Profiler& profiler, const Device& device, std::size_t process) {
    profiler.collect();
    std::string text = fmt::format(R"({{"ph":"M","name":"process_name","pid":{},"args":{{"name":{}}}}})", process,
                                   json_string(device.name));
    const auto add = [&text](const std::string& event) { text.append(",\n").append(event); };
    std::set<std::size_t> queues;
    for (const Profiler::Span& span : profiler.spans()) {
        const std::size_t thread = 1000 * process + span.queue;
        if (queues.insert(span.queue).second) {
            add(fmt::format(R"({{"ph":"M","name":"thread_name","pid":{},"tid":{},"args":{{"name":"queue {}"}}}})",
                            process, thread, span.queue));
        }
        const auto [kind, name, bytes, names_image] = span.label;
        const std::string title =
            kind == CommandKind::kernel ? std::string(name) : fmt::format("{} {}", to_string(kind), name);
        add(fmt::format(
            R"({{"ph":"X","name":{},"cat":"{}","pid":{},"tid":{},"ts":{:.3f},"dur":{:.3f},"args":{{"bytes":{}}}}})",
            json_string(trimmed(title)), to_string(kind), process, thread, microseconds(profiler.host_start(span)),
            microseconds(span.duration), bytes));
    }
    for (const Profiler::MemorySample& sample : profiler.memory()) {
        add(fmt::format(R"({{"ph":"C","name":"memory","pid":{},"ts":{:.3f},"args":{{"in use":{},"idle":{}}}}})",
                        process, microseconds(sample.time), sample.in_use,
                        sample.held - std::min(sample.held, sample.in_use)));
    }
    return text;
}

void require_trace_file(const std::filesystem::path& file) {
    if (!std::ofstream(file, std::ios::app)) {
        fail_writing(file, errno);
    }
}

void write_trace(const std::filesystem::path& file, const TraceEvents& events) {
    const std::string text = fmt::format("{{\"traceEvents\":[\n{}{}", events(1), trace_end);
    // A pipe or a device, such as /dev/stdout, cannot be replaced, and has no old contents to keep.
    if (std::error_code missing; is_other(status(file, missing))) {
        if (!(std::ofstream(file, std::ios::binary) << text).flush()) {
            fail_writing(file, errno);
        }
        return;
    }
    try {
        replace_file(file, text);
    } catch (const std::system_error& error) {
        fail_writing(file, error.code().value(), error.code().category());
    }
}

void add_to_trace(const std::filesystem::path& file, const TraceEvents& events) {
    auto& traces = immortal<SharedTraces>();
    const std::lock_guard lock(traces.mutex);
    std::size_t& written = traces.contexts_written[file];
    std::error_code gone;
    if (const std::size_t size = file_size(file, gone); written > 0 && !gone && size > trace_end.size()) {
        extend_trace(file, size, events(written + 1));
        ++written;
    } else {
        write_trace(file, events);
        written = 1;
    }
}

} // namespace clbuf::detail
