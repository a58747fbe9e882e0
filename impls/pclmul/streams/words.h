/* Operations on 32-bit words that ChaCha and Salsa20 share. */
#pragma once

#include "pclmul/widest.h"
#include "stream_blocks.h"

INLINE __m128i sigma(void) { return load_lane((const u8 *)"expand 32-byte k"); }

/* Without AVX-512's rotation, a turn by whole bytes is one shuffle where shifts take three steps.
 */
INLINE vec32 rotate(vec32 x, int places) {
    if (VECTOR_BITS == 512 || places % 8) return x << places | x >> (32 - places);
    __m128i by_8 = _mm_set_epi64x(0x0e0d0c0f0a09080b, 0x0605040702010003);
    __m128i by_16 = _mm_set_epi64x(0x0d0c0f0e09080b0a, 0x0504070601000302);
    return (vec32)MM(shuffle_epi8)((vec)x, every_lane(places == 8 ? by_8 : by_16));
}

/* In each lane, word i takes the value of word i + places. */
#define TURN_WORDS(x, places) ((vec32)MM(shuffle_epi32)((vec)(x), 0xe4e4 >> 2 * (places) & 0xff))

/* A 4 by 4 transposition in each lane. */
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

/* From four rows with a block in each lane, to those blocks one after another. */
INLINE void rows_to_blocks(vec out[4], vec32 row_0, vec32 row_1, vec32 row_2, vec32 row_3) {
    vec a = (vec)row_0, b = (vec)row_1, c = (vec)row_2, d = (vec)row_3;
#if VECTOR_BITS == 128
    out[0] = a, out[1] = b, out[2] = c, out[3] = d;
#elif VECTOR_BITS == 256
    out[0] = _mm256_permute2x128_si256(a, b, 0x20), out[1] = _mm256_permute2x128_si256(c, d, 0x20);
    out[2] = _mm256_permute2x128_si256(a, b, 0x31), out[3] = _mm256_permute2x128_si256(c, d, 0x31);
#else
    vec low_ab = _mm512_shuffle_i32x4(a, b, 0x44), high_ab = _mm512_shuffle_i32x4(a, b, 0xee);
    vec low_cd = _mm512_shuffle_i32x4(c, d, 0x44), high_cd = _mm512_shuffle_i32x4(c, d, 0xee);
    out[0] = _mm512_shuffle_i32x4(low_ab, low_cd, 0x88),
    out[1] = _mm512_shuffle_i32x4(low_ab, low_cd, 0xdd);
    out[2] = _mm512_shuffle_i32x4(high_ab, high_cd, 0x88),
    out[3] = _mm512_shuffle_i32x4(high_ab, high_cd, 0xdd);
#endif
}
