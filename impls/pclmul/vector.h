/* A vector of VECTOR_BITS / 128 lanes. Unless it says otherwise, an operation acts on each lane by
 * itself, so one kernel serves every width. Define VECTOR_BITS before including this. */
#pragma once

#include "common.h"

#if VECTOR_BITS == 128 && !defined(CPB_LEVEL_AVX512)
/* These two compile ten times faster than immintrin.h, and there are hundreds of variants. */
#include <smmintrin.h>
#include <wmmintrin.h>
#else
#include <immintrin.h>
#endif

enum { LANES = VECTOR_BITS / 128, VECTOR_BYTES = VECTOR_BITS / 8 };

#if VECTOR_BITS == 128
typedef __m128i vec;
#define MM(name) _mm_##name
#define MM_WHOLE(name) _mm_##name##_si128
#define CLMUL _mm_clmulepi64_si128
#elif VECTOR_BITS == 256
typedef __m256i vec;
#define MM(name) _mm256_##name
#define MM_WHOLE(name) _mm256_##name##_si256
#define CLMUL _mm256_clmulepi64_epi128
#else
typedef __m512i vec;
#define MM(name) _mm512_##name
#define MM_WHOLE(name) _mm512_##name##_si512
#endif

/* Each lane shifted by a constant number of bytes. */
#if VECTOR_BITS == 128
#define BYTES_UP _mm_slli_si128
#define BYTES_DOWN _mm_srli_si128
#else
#define BYTES_UP MM(bslli_epi128)
#define BYTES_DOWN MM(bsrli_epi128)
#endif

/* The same bits as 32-bit or 64-bit integers, for the C operators. */
typedef u32 vec32 __attribute__((vector_size(VECTOR_BYTES)));
typedef u64 vec64 __attribute__((vector_size(VECTOR_BYTES)));

/* Hides a value's origin, so that the compiler keeps it where it is and in the order written. */
#ifdef CPB_NO_ASSEMBLY
#define PIN(vector) (void)(vector)
#else
#define PIN(vector) __asm__ volatile("" : "+v"(vector))
#endif

INLINE __m128i load_lane(const u8 *in) { return _mm_loadu_si128((const __m128i *)in); }
INLINE void store_lane(u8 *out, __m128i a) { _mm_storeu_si128((__m128i *)out, a); }
INLINE vec load_vector(const u8 *in) { return MM_WHOLE(loadu)((const vec *)in); }
INLINE void store_vector(u8 *out, vec a) { MM_WHOLE(storeu)((vec *)out, a); }

#if VECTOR_BITS == 128
INLINE vec every_lane(__m128i a) { return a; }
INLINE vec only_first_lane(__m128i a) { return a; }
INLINE __m128i first_lane(vec a) { return a; }
INLINE __m128i last_lane(vec a) { return a; }
INLINE __m128i xor_of_lanes(vec a) { return a; }
#elif VECTOR_BITS == 512
INLINE vec every_lane(__m128i a) { return _mm512_broadcast_i32x4(a); }
INLINE __m128i first_lane(vec a) { return _mm512_castsi512_si128(a); }
#else
INLINE vec every_lane(__m128i a) { return _mm256_broadcastsi128_si256(a); }
INLINE vec only_first_lane(__m128i a) { return _mm256_zextsi128_si256(a); }
INLINE __m128i first_lane(vec a) { return _mm256_castsi256_si128(a); }
INLINE __m128i last_lane(vec a) { return _mm256_extracti128_si256(a, 1); }
INLINE __m128i xor_of_lanes(vec a) { return first_lane(a) ^ last_lane(a); }
#endif

/* 1 to 16 bytes and then zeros. It reads those bytes alone, with loads that may overlap. */
INLINE __m128i load_partial_lane(const u8 *in, size_t length) {
    u64 low, high = 0;
    if (length > 8) {
        low = load64_le(in);
        high = load64_le(in + length - 8) >> 8 * (16 - length);
    } else if (length >= 4) {
        low = load32_le(in) | (u64)load32_le(in + length - 4) << 8 * (length - 4);
    } else {
        size_t middle = length / 2, last = length - 1;
        low = in[0] | (u32)in[middle] << 8 * middle | (u32)in[last] << 8 * last;
    }
    return _mm_set_epi64x(high, low);
}

INLINE u64 sum_of_words(vec64 a) {
#if VECTOR_BITS == 512
    return _mm512_reduce_add_epi64((vec)a);
#else
    __m128i pair = first_lane((vec)a);
    if (LANES == 2) pair = _mm_add_epi64(pair, last_lane((vec)a));
    return _mm_cvtsi128_si64(_mm_add_epi64(pair, _mm_unpackhi_epi64(pair, pair)));
#endif
}

INLINE __m128i byte_reversal(void) {
    return _mm_set_epi64x(0x0001020304050607, 0x08090a0b0c0d0e0f);
}
INLINE __m128i reversed(__m128i a) { return _mm_shuffle_epi8(a, byte_reversal()); }
