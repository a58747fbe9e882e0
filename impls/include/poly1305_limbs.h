/* Numbers modulo p = 2^130 - 5 in five limbs of 26 bits. Define `limb` as a 64-bit integer or a
 * vector of them, and multiply_limbs as the product of their low 32 bits, before including this.
 *
 * Bounds. A block's limbs are below 2^26. After `carry`, limbs are below 2^26 + 2^12, and with a
 * block added, below 2^27.01. A key power's limbs are below 2^26.33, so 5 times one is below
 * 2^28.66. A sum of two products and a block is thus below 10 * 2^55.67 + 2^26 < 2^59. */
#pragma once

#include "common.h"

enum { LIMB_BITS = 26, LIMB_MASK = (1 << LIMB_BITS) - 1 };

typedef struct {
    limb at[5];
} limbs;

/* times_5[i] is 5 r.at[i + 1]: 2^130 = 5. */
typedef struct {
    limbs r;
    limb times_5[4];
} multiplier;

/* low + 2^64 high + 2^128 top, for top <= 4. */
INLINE limbs split(limb low, limb high, limb top) {
    return (limbs){{low & LIMB_MASK, low >> 26 & LIMB_MASK, (low >> 52 | high << 12) & LIMB_MASK,
                    high >> 14 & LIMB_MASK, high >> 40 | top << 24}};
}

INLINE multiplier multiplier_of(limbs r) {
    multiplier m = {.r = r};
    UNROLLED
    for (int i = 0; i < 4; i++) m.times_5[i] = r.at[i + 1] + (r.at[i + 1] << 2);
    return m;
}

INLINE limbs add_limbs(limbs a, limbs b) {
    UNROLLED
    for (int i = 0; i < 5; i++) a.at[i] += b.at[i];
    return a;
}

/* sum + a.at[i] 2^(26 i) r */
INLINE limbs add_row(limbs sum, limbs a, int i, const multiplier *m) {
    UNROLLED
    for (int j = 0; j < 5; j++)
        sum.at[j] += multiply_limbs(a.at[i], j >= i ? m->r.at[j - i] : m->times_5[4 + j - i]);
    return sum;
}

/* Two chains, from limb 0 and from limb 3, halve the latency. */
INLINE limbs carry(limbs a) {
    static const int order[] = {3, 0, 4, 1, 2, 0, 3};
    UNROLLED
    for (int step = 0; step < 7; step++) {
        int i = order[step];
        limb over = a.at[i] >> LIMB_BITS;
        a.at[i] &= LIMB_MASK;
        a.at[(i + 1) % 5] += i == 4 ? over + (over << 2) : over;
    }
    return a;
}
