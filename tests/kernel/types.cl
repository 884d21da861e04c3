typedef float real;
typedef const real weight;
typedef unsigned int u32;
typedef signed char tiny;
typedef float3 point;
typedef real row[3];
typedef half stored;
typedef global real shared_real;
typedef void Bytes;
typedef enum { off, on } Switch;
#ifdef __OPENCL_VERSION__
typedef struct {
    char narrow;
    long wide;
} Padded;
#endif
struct Tagged {
    int values[5];
};
struct Opaque;
typedef struct Opaque Handle;

#define KERNEL __kernel
#define OUTPUT(Type) global Type* out

KERNEL void aliases(OUTPUT(real), weight factor, u32 count, point where, Switch flag) {
    *out = factor * count + where.z + flag;
}

kernel void narrow(tiny a, global stored* b, shared_real* c, global size_t* d, global Switch* e) {}

kernel void records(Padded a, global const struct Tagged* restrict b, global struct Opaque* c, global Handle* d,
                    global Bytes* e) {}

kernel void arrays(global float (*matrix)[4], global const real (*cube)[2][3], global row* rows) {
    matrix[1][2] = cube[0][1][2] + rows[1][0];
}
