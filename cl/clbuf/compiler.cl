// The one place where kernels recognise a driver's compiler. Any other compiler gets plain OpenCL C 1.2.
#ifndef CLBUF_COMPILER_CL
#define CLBUF_COMPILER_CL

/// Intel's vectoriser for CPUs miscompiles calls in branches, so the libraries inline every function.
#define CLBUF_INLINE static inline __attribute__((always_inline))

/// Whether the compiler is NVIDIA's, which accepts inline PTX assembly.
#ifdef __NV_CL_C_VERSION
#define CLBUF_HAS_PTX 1
#else
#define CLBUF_HAS_PTX 0
#endif

/// Whether Clang compiles straight to a CPU's own code, so that its built-in functions and loop hints are at hand.
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define CLBUF_NATIVE_CPU 1
#else
#define CLBUF_NATIVE_CPU 0
#endif

/// OpenCL's own prefetch() does nothing on PoCL.
#if CLBUF_NATIVE_CPU
#define CLBUF_PREFETCH(address) __builtin_prefetch((const void*)(size_t)(address))
#else
#define CLBUF_PREFETCH(address) (void)(address)
#endif

// These read and write a word that other work-items may be changing. OpenCL 1.2 promises nothing of a plain access to
// it. CPUs and NVIDIA's GPUs do, and are several times faster that way.
#if CLBUF_NATIVE_CPU || CLBUF_HAS_PTX
#define CLBUF_LOAD_SHARED(address) (*(volatile global uint*)(address))
#define CLBUF_STORE_SHARED(address, value) (*(volatile global uint*)(address) = (value))
#else
#define CLBUF_LOAD_SHARED(address) atomic_or(address, 0)
#define CLBUF_STORE_SHARED(address, value) atomic_xchg(address, value)
#endif

#endif
