// One program holds every kernel of a comparison, since each program costs a run of the compiler.

#include "align.cl"
#include "batch.cl"
#include "distances.cl"
#include "normals.cl"
#include "transform.cl"
