// A libFuzzer target: any bytes are refused with a message, or give an array that can be shown and written back.

#include "../../tools/cli/kernel/array_report.hpp"
#include "../../tools/cli/kernel/npy.hpp"

#include <cstdint>
#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace clbuf::cli;
    Array array;
    try {
        array = parse_npy({reinterpret_cast<const char*>(data), size});
    } catch (const std::runtime_error&) {
        return 0;
    }
    Array again = parse_npy(to_npy(array));
    if (again.shape != array.shape || summary("x", again) != summary("x", array) ||
        differences("x", again, array, {}).count != 0) {
        std::abort();
    }
    again.bytes.assign(again.bytes.size(), '\1');
    differences("x", again, array, {});
    return 0;
}
