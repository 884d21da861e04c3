__attribute__((always_inline)) void store(global float* restrict to, int at, float value) {
    to[at] = value; // 5
}
