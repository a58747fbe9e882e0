/* simd/rotations.h for x86-64. */
#pragma once

#include "vector.h"

enum { VECTOR_REGISTERS = VECTOR_BITS == 512 ? 32 : 16 };

/* Byte i of each lane takes the value of byte `index`, an expression in i. */
#define PICK_BYTES(x, index)                                                                       \
    __extension__({                                                                                \
        u8 order __attribute__((vector_size(VECTOR_BYTES))) = {0};                                 \
        UNROLLED                                                                                   \
        for (int at = 0, i = 0; at < VECTOR_BYTES; i = ++at % 16) order[at] = (index);             \
        MM(shuffle_epi8)((vec)(x), (vec)order);                                                    \
    })

/* Without AVX-512's rotation, a turn by whole bytes is one shuffle where shifts take three steps.
 */
INLINE vec32 rotate(vec32 x, int places) {
    if (VECTOR_BITS == 512 || places % 8) return x << places | x >> (32 - places);
    return (vec32)PICK_BYTES(x, (i & ~3) | ((i - places / 8) & 3));
}

INLINE vec64 rotate64(vec64 x, int places) {
    if (VECTOR_BITS == 512 || places % 8) return x << places | x >> (64 - places);
    return (vec64)PICK_BYTES(x, (i & ~7) | ((i - places / 8) & 7));
}

INLINE vec32 swap_byte_order(vec x) { return (vec32)PICK_BYTES(x, i ^ 3); }

#define TURN_WORDS(x, places) ((vec32)MM(shuffle_epi32)((vec)(x), 0xe4e4 >> 2 * (places) & 0xff))

#define BLEND_LANES _mm_blend_epi16

INLINE void separate_words(vec32 out[2], vec32 a, vec32 b) {
    vec first = MM(shuffle_epi32)((vec)a, 0xd8), second = MM(shuffle_epi32)((vec)b, 0xd8);
    out[0] = (vec32)low_words(first, second), out[1] = (vec32)high_words(first, second);
}

INLINE void interleave_words(vec32 out[2], vec32 a, vec32 b) {
    out[0] = (vec32)MM(unpacklo_epi32)((vec)a, (vec)b);
    out[1] = (vec32)MM(unpackhi_epi32)((vec)a, (vec)b);
}

INLINE void transpose_words(vec32 x[4]) {
    vec low_01 = MM(unpacklo_epi32)((vec)x[0], (vec)x[1]),
        high_01 = MM(unpackhi_epi32)((vec)x[0], (vec)x[1]);
    vec low_23 = MM(unpacklo_epi32)((vec)x[2], (vec)x[3]),
        high_23 = MM(unpackhi_epi32)((vec)x[2], (vec)x[3]);
    x[0] = (vec32)MM(unpacklo_epi64)(low_01, low_23);
    x[1] = (vec32)MM(unpackhi_epi64)(low_01, low_23);
    x[2] = (vec32)MM(unpacklo_epi64)(high_01, high_23);
    x[3] = (vec32)MM(unpackhi_epi64)(high_01, high_23);
}
