#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace clbuf::detail {

using Words = std::set<std::string_view>;

/// Whether `name` can be put together from `pieces` and blanks, in any order and in any case.
bool can_spell(std::string_view name, const Words& pieces);

/// Every definition of every macro in a module, from all branches. Nothing is expanded here, which is the driver's
/// job. These only bound what an expansion can hold. The views that they give are of this object or of the argument.
class Macros {
public:
    /// Takes what follows `#define`.
    void define(std::string_view definition);

    /// What follows the macro's name in each of its definitions.
    std::vector<std::string_view> bodies_of(std::string_view name) const;
    std::vector<std::string_view> all_bodies() const;

    /// `code`, and the body of each macro that could take part in its expansion.
    std::vector<std::string_view> reach(std::string_view code) const;

    /// `words`, and the name of each macro whose expansion could hold one of them.
    Words leading_to(Words words) const;

private:
    std::multimap<std::string, std::string, std::less<>> bodies_;
};

} // namespace clbuf::detail
