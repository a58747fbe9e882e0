/* Operations on 32-bit words that ChaCha and Salsa20 share. */
#pragma once

#include "simd/rotations.h"
#include "stream_blocks.h"

INLINE lane sigma(void) { return load_lane((const u8 *)"expand 32-byte k"); }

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
