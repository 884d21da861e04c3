#pragma once

#include <clbuf/export.hpp>
#include <clbuf/verify.hpp>

namespace clbuf::mesh {

/// The checks of clbuf::verify(), followed by those of closest points, rays and topology.
CLBUF_MESH_API Verification verify_all(const Context& context);

} // namespace clbuf::mesh
