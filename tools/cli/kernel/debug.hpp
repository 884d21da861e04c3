#pragma once

#include "trial.hpp"

namespace clbuf::cli {

/// The kernel ran under Oclgrind, and its faults have been printed.
class FaultsFound : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The bytes of global memory that Oclgrind is told to offer.
inline constexpr std::size_t simulated_memory = 2'000'000'000;

/// The words that start a worker under Oclgrind. Throws, naming the package, if it is not installed.
std::vector<std::string> oclgrind_launcher();

/// In such a worker, launches a job's kernel once, and prints each fault as it is found. Then throws FaultsFound.
Outputs run_simulated(const RunJob& given);

/// A buffer whose own allocation kernels may only read, so that Oclgrind reports a write to it.
Buffer read_only_buffer(const Context& context, ValueType type, std::size_t count, const std::string& name);

} // namespace clbuf::cli
