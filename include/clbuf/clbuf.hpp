#pragma once

// The core library. The mesh library is <clbuf/mesh.hpp>.

#include <clbuf/algorithm.hpp>
#include <clbuf/append.hpp>
#include <clbuf/buffer.hpp>
#include <clbuf/context.hpp>
#include <clbuf/device.hpp>
#include <clbuf/error.hpp>
#include <clbuf/image.hpp>
#include <clbuf/interrupt.hpp>
#include <clbuf/lasting_mapping.hpp>
#include <clbuf/matrix.hpp>
#include <clbuf/mirror.hpp>
#include <clbuf/module.hpp>
#include <clbuf/pinned.hpp>
#include <clbuf/queue.hpp>
#include <clbuf/replace_file.hpp>
#include <clbuf/selection.hpp>
#include <clbuf/typed_kernel.hpp>
#include <clbuf/variable.hpp>
#include <clbuf/verify.hpp>
