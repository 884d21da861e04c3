// Built after a module's own text, to learn what the typedefs and structs that its kernels take stand for. The compiler
// works out a size and a code for each, and those become the lengths of an array in a kernel's signature, which the
// driver reports. So nothing has to run. src/kernel/type_probe.cpp writes the questions and reads the answers.

// The module's macros are still in force.
#undef char
#undef short
#undef int
#undef long
#undef float

#define CLBUF_IS(Type, Other) __builtin_types_compatible_p(Type, Other)

#define CLBUF_DECLARE_FAMILY(name, Scalar)                                                                             \
    typedef Scalar clbuf_##name##_1;                                                                                   \
    typedef Scalar __attribute__((ext_vector_type(2))) clbuf_##name##_2;                                               \
    typedef Scalar __attribute__((ext_vector_type(3))) clbuf_##name##_3;                                               \
    typedef Scalar __attribute__((ext_vector_type(4))) clbuf_##name##_4;                                               \
    typedef Scalar __attribute__((ext_vector_type(8))) clbuf_##name##_8;                                               \
    typedef Scalar __attribute__((ext_vector_type(16))) clbuf_##name##_16;

/// A code is 32 times the family plus the form. The form is the number of lanes, 17 for an array, or 18 for an enum.
#define CLBUF_CODE_IF(Type, Other, family, form) (CLBUF_IS(Type, Other) ? 32 * (family) + (form) : 0)

#define CLBUF_CODE_IN(Type, name, family)                                                                              \
    (CLBUF_CODE_IF(Type, clbuf_##name##_1, family, 1) + CLBUF_CODE_IF(Type, clbuf_##name##_2, family, 2) +             \
     CLBUF_CODE_IF(Type, clbuf_##name##_3, family, 3) + CLBUF_CODE_IF(Type, clbuf_##name##_4, family, 4) +             \
     CLBUF_CODE_IF(Type, clbuf_##name##_8, family, 8) + CLBUF_CODE_IF(Type, clbuf_##name##_16, family, 16) +           \
     CLBUF_CODE_IF(Type, clbuf_##name##_1[], family, 17))

CLBUF_DECLARE_FAMILY(char, char)
CLBUF_DECLARE_FAMILY(schar, signed char)
CLBUF_DECLARE_FAMILY(uchar, unsigned char)
CLBUF_DECLARE_FAMILY(short, short)
CLBUF_DECLARE_FAMILY(ushort, unsigned short)
CLBUF_DECLARE_FAMILY(int, int)
CLBUF_DECLARE_FAMILY(uint, unsigned int)
CLBUF_DECLARE_FAMILY(long, long)
CLBUF_DECLARE_FAMILY(ulong, unsigned long)
CLBUF_DECLARE_FAMILY(float, float)

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#undef double
CLBUF_DECLARE_FAMILY(double, double)
#define CLBUF_DOUBLE_CODE(Type) CLBUF_CODE_IN(Type, double, 10)
#else
#define CLBUF_DOUBLE_CODE(Type) 0
#endif

#undef half
CLBUF_DECLARE_FAMILY(half, half)

// An enum is compatible with its integer type. Only that type itself is compatible with another enum too.
enum clbuf_signed_enum { clbuf_negative = -1 };
enum clbuf_unsigned_enum { clbuf_positive = 1 };
#define CLBUF_IS_ENUM(Type)                                                                                            \
    ((CLBUF_IS(Type, int) && !CLBUF_IS(Type, enum clbuf_signed_enum)) ||                                               \
     (CLBUF_IS(Type, unsigned int) && !CLBUF_IS(Type, enum clbuf_unsigned_enum)))

// An image's access is a part of its type.
#if __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_read_write_images)
#define CLBUF_IS_READ_WRITE(Type, Image) CLBUF_IS(Type, __read_write Image)
#else
#define CLBUF_IS_READ_WRITE(Type, Image) 0
#endif
#define CLBUF_IS_IMAGE(Type, Image)                                                                                    \
    (CLBUF_IS(Type, __read_only Image) || CLBUF_IS(Type, __write_only Image) || CLBUF_IS_READ_WRITE(Type, Image))

#if !defined(__IMAGE_SUPPORT__)
#define CLBUF_IMAGE_FAMILY(Type) 0
#elif defined(cl_khr_3d_image_writes)
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#define CLBUF_IMAGE_FAMILY(Type) (CLBUF_IS_IMAGE(Type, image2d_t) ? 14 : CLBUF_IS_IMAGE(Type, image3d_t) ? 15 : 0)
#else
#define CLBUF_IMAGE_FAMILY(Type) (CLBUF_IS_IMAGE(Type, image2d_t) ? 14 : CLBUF_IS(Type, image3d_t) ? 15 : 0)
#endif

/// It is 0 for a struct, and for anything else that goes by its size alone.
#define CLBUF_CODE(Type)                                                                                               \
    (CLBUF_CODE_IN(Type, char, 1) + CLBUF_CODE_IN(Type, schar, 1) + CLBUF_CODE_IN(Type, uchar, 2) +                    \
     CLBUF_CODE_IN(Type, short, 3) + CLBUF_CODE_IN(Type, ushort, 4) + CLBUF_CODE_IN(Type, int, 5) +                    \
     CLBUF_CODE_IN(Type, uint, 6) + CLBUF_CODE_IN(Type, long, 7) + CLBUF_CODE_IN(Type, ulong, 8) +                     \
     CLBUF_CODE_IN(Type, float, 9) + CLBUF_DOUBLE_CODE(Type) + CLBUF_CODE_IN(Type, half, 11) +                         \
     CLBUF_CODE_IF(Type, void, 12, 1) + CLBUF_CODE_IF(Type, sampler_t, 13, 1) + 32 * CLBUF_IMAGE_FAMILY(Type) +        \
     17 * CLBUF_IS_ENUM(Type))

/// The typedef makes one error of a name that is not declared, where each use of it would be another.
#define CLBUF_RECORD(index, size, Type)                                                                                \
    typedef Type clbuf_type_##index;                                                                                   \
    enum { clbuf_size_##index = (size), clbuf_code_##index = CLBUF_CODE(clbuf_type_##index) };

#define CLBUF_ASK(index, Type) CLBUF_RECORD(index, sizeof(Type), Type)

/// sizeof fails the build on a type that has no size. This gives 0 for one, but suits no image and no half.
#define CLBUF_ASK_INCOMPLETE(index, Type)                                                                              \
    extern __constant Type clbuf_object_##index;                                                                       \
    CLBUF_RECORD(index, CLBUF_IF_KNOWN(__builtin_object_size((__constant void*)&clbuf_object_##index, 2)), Type)
#define CLBUF_IF_KNOWN(value) (__builtin_constant_p(value) ? (value) : 0)

#define CLBUF_ANSWER(index) __global char(*clbuf_answer_##index)[clbuf_size_##index + 1][clbuf_code_##index + 1]
