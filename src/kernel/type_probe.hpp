#pragma once

#include "kernel/declarations.hpp"

#include <clbuf/kernel.hpp>

namespace clbuf::detail {

/// Asks the compiler what the typedefs and structs of a module are, since a driver gives only their names.
/// The answers come back in the signatures of kernels that are built with the module and never run.
class TypeProbe {
public:
    /// Starts with the types that the kernels seem to take.
    explicit TypeProbe(const Declarations& declared);

    /// The code to put after the module's own. It is empty if there is nothing to ask.
    std::string text() const;

    /// Withdraws or rewords the questions that a failed build complains of. Returns whether there were any.
    bool mend(std::string_view log);

    /// Takes the probe's own kernels out of `kernels`, and completes the others' parameters. Returns false if one has a
    /// type that was not asked about: then text() asks about it, and needs another build.
    bool resolve(std::vector<KernelInfo>& kernels);

private:
    struct Question {
        std::string type;
        /// Whether to ask in the form that also suits a type with no size.
        bool allows_incomplete;
        /// How many more times it may fail. A guess gets one try, and a type that a kernel does take gets both forms.
        int tries_left;
    };

    void ask(const std::string& type, int tries);

    const Declarations& declared_;
    std::vector<Question> questions_;
    /// The types that kernels turned out to take. One that no form suits is not asked about again, and has no size.
    std::set<std::string> needed_;
};

} // namespace clbuf::detail
