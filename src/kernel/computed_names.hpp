#pragma once

#include "kernel/macros.hpp"

#include <filesystem>

namespace clbuf::detail {

/// The names that macros could give to an `#include`. However they expand, the name is put together from the tokens of
/// the operand and of the macros that it reaches. So a file whose path those cannot spell is sure not to be read.
class ComputedNames {
public:
    /// Both must outlive this object.
    ComputedNames(std::string_view operands, const Macros& macros);

    /// The names that are written out somewhere, between quotes or angle brackets.
    const std::set<std::string_view>& written() const noexcept { return written_; }
    /// The most folders that a name can climb.
    std::size_t levels_up() const noexcept { return levels_up_; }
    /// The roots of the file system that a name could start from.
    std::vector<std::filesystem::path> roots() const;

    bool could_be(const std::filesystem::path& name) const;
    /// The files that a name could lead to from this folder, relative to it and in order.
    std::set<std::filesystem::path> files_from(const std::filesystem::path& folder) const;

private:
    bool has_folders() const { return pieces_.contains("/") || pieces_.contains("\\"); }

    Words pieces_;
    std::set<std::string_view> written_;
    std::size_t levels_up_ = 0;
};

/// How many times ".." occurs in a text.
std::size_t count_climbs(std::string_view text);

} // namespace clbuf::detail
