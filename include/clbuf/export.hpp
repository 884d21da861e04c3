#pragma once

// CLBUF_API marks the functions that the core library defines, the classes with such members, and its exceptions.
// CLBUF_MESH_API does the same for the mesh library. Nothing else is visible outside a shared library.

#if !defined(_WIN32)
#define CLBUF_EXPORT __attribute__((visibility("default")))
#define CLBUF_IMPORT CLBUF_EXPORT
#elif defined(CLBUF_DLL) // It comes with the flags of pkg-config, CMake and Meson.
#define CLBUF_EXPORT __declspec(dllexport)
#define CLBUF_IMPORT __declspec(dllimport)
#else
#define CLBUF_EXPORT
#define CLBUF_IMPORT
#endif

#ifdef CLBUF_BUILDING_CORE
#define CLBUF_API CLBUF_EXPORT
#else
#define CLBUF_API CLBUF_IMPORT
#endif

#ifdef CLBUF_BUILDING_MESH
#define CLBUF_MESH_API CLBUF_EXPORT
#else
#define CLBUF_MESH_API CLBUF_IMPORT
#endif
