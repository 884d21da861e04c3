// The operators of a reduction over values of type T. The host picks one, which supplies:
//   Total             a summary of some of the values
//   empty_total()     the Total of no values
//   total_of()        the Total of one value, at a given index
//   merge_totals()    the Total of two sets; it is associative and commutative, but a lone value must come second
//   store_total()     writes the answer for one of `width` components
//   value_of_total()  the answer as one T, for the operators that a scan or reduce_by_key can use
// An operator whose Total has two fields also names them with the _FIELD macros, for fold.cl.
#pragma once

#include "common.cl"

// A NaN can only be `b`, since no Total holds one, and it loses every comparison.
#define SMALLER_OF(a, b) ((b) < (a) ? (b) : (a))
#define LARGER_OF(a, b) ((b) > (a) ? (b) : (a))
#define SUM_OF(a, b) ((a) + (b))

#if defined(FLOAT_SUM)

/// The exact sum is very nearly `sum + error`.
typedef struct {
    T sum, error;
} Total;
#define FIRST_FIELD sum
#define SECOND_FIELD error
#define SECOND_TYPE T

INLINE Total total_of(T value, ulong index) {
    // The compiler may drop an addition of negative zero, but not one of zero.
    return (Total){value, -(T)0};
}

INLINE Total empty_total(void) {
    return total_of(0, 0);
}

INLINE Total merge_totals(Total a, Total b) {
    // Knuth's two-sum finds the addition's rounding error.
    const T sum = a.sum + b.sum;
    const T from_b = sum - a.sum;
    const T error = (a.sum - (sum - from_b)) + (b.sum - from_b);
    return (Total){sum, a.error + (b.error + error)};
}

INLINE T value_of_total(Total total) {
    // The error of an infinite sum is NaN.
    return total.error == total.error ? total.sum + total.error : total.sum;
}

INLINE void store_total(global T* result, ulong component, ulong width, Total total) {
    result[component] = value_of_total(total);
}

#elif defined(BOUNDS)

typedef struct {
    T lowest, highest;
} Total;
#define FIRST_FIELD lowest
#define SECOND_FIELD highest
#define SECOND_TYPE T

INLINE Total total_of(T value, ulong index) {
    return (Total){value, value};
}

INLINE Total empty_total(void) {
    return (Total){HIGHEST, LOWEST};
}

INLINE Total merge_totals(Total a, Total b) {
    return (Total){SMALLER_OF(a.lowest, b.lowest), LARGER_OF(a.highest, b.highest)};
}

INLINE void store_total(global T* result, ulong component, ulong width, Total total) {
    result[component] = total.lowest;
    result[width + component] = total.highest;
}

#elif defined(BEATS) // The first value that no other beats, with its index.

/// The host knows this struct as IndexedValue.
typedef struct {
    T value;
    ulong index;
} Total;
#define FIRST_FIELD value
#define SECOND_FIELD index
#define SECOND_TYPE ulong

INLINE Total total_of(T value, ulong index) {
    return (Total){value, index};
}

INLINE Total empty_total(void) {
    return (Total){IDENTITY, ULONG_MAX};
}

INLINE Total merge_totals(Total a, Total b) {
    const bool take_b = (b.value BEATS a.value) | ((b.value == a.value) & (b.index < a.index));
    return (Total){take_b ? b.value : a.value, take_b ? b.index : a.index};
}

INLINE void store_total(global T* result, ulong component, ulong width, Total total) {
    ((global Total*)result)[component] = total;
}

#else // COMBINE(a, b) makes one T of two: integer sums, minima, maxima and users' operators.

typedef T Total;

INLINE Total total_of(T value, ulong index) {
    return value;
}

INLINE Total empty_total(void) {
    return IDENTITY;
}

INLINE Total merge_totals(Total first_total, Total second_total) {
    return COMBINE(first_total, second_total);
}

INLINE T value_of_total(Total total) {
    return total;
}

INLINE void store_total(global T* result, ulong component, ulong width, Total total) {
    result[component] = total;
}

#endif
