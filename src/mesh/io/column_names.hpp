#pragma once

#include "cells.hpp"

namespace clbuf::mesh::detail {

/// For x, y and z, the columns whose names fit it best. There should be one each.
std::array<std::vector<std::size_t>, 3> columns_named_for_axes(const Cells& names);

/// Whether the names include a latitude or a longitude.
bool names_an_angle(const Cells& names);

/// Whether the cell is a unit of length, such as "mm" or "[m]", a dash or empty.
bool is_unit_or_filler(std::string_view cell);

} // namespace clbuf::mesh::detail
