#pragma once

// The mesh library, and the core that it stands on.

#include <clbuf/clbuf.hpp>
#include <clbuf/mesh/align.hpp>
#include <clbuf/mesh/average.hpp>
#include <clbuf/mesh/batch.hpp>
#include <clbuf/mesh/batch_work.hpp>
#include <clbuf/mesh/bvh.hpp>
#include <clbuf/mesh/compare.hpp>
#include <clbuf/mesh/crop.hpp>
#include <clbuf/mesh/curvature.hpp>
#include <clbuf/mesh/deviation.hpp>
#include <clbuf/mesh/device_mesh.hpp>
#include <clbuf/mesh/geometry.hpp>
#include <clbuf/mesh/hit.hpp>
#include <clbuf/mesh/monitor.hpp>
#include <clbuf/mesh/normals.hpp>
#include <clbuf/mesh/read.hpp>
#include <clbuf/mesh/statistics.hpp>
#include <clbuf/mesh/surface.hpp>
#include <clbuf/mesh/symmetry.hpp>
#include <clbuf/mesh/threads.hpp>
#include <clbuf/mesh/topology.hpp>
#include <clbuf/mesh/transform.hpp>
#include <clbuf/mesh/verify.hpp>
#include <clbuf/mesh/write.hpp>
