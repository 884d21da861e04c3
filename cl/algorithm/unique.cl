// Keeps the first of each run of equal elements. The input serves as its own flags.
#include "runs.cl"

#define FLAG KEY
#define is_kept starts_run

#include "compaction.cl"
