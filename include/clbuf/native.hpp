#pragma once

// OpenCL's handle types, spelled as its own headers spell them, so that the host's OpenCL settings stay its own.
// NOLINTBEGIN(bugprone-reserved-identifier)
using cl_device_id = struct _cl_device_id*;
using cl_context = struct _cl_context*;
using cl_command_queue = struct _cl_command_queue*;
using cl_mem = struct _cl_mem*;
using cl_program = struct _cl_program*;
using cl_kernel = struct _cl_kernel*;
// NOLINTEND(bugprone-reserved-identifier)
