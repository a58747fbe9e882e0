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
#endif

/* Hides a value's origin, so that the compiler keeps it where it is and in the order written. */
#define PIN(vector) __asm__ volatile("" : "+v"(vector))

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
#else
INLINE vec every_lane(__m128i a) { return _mm256_broadcastsi128_si256(a); }
INLINE vec only_first_lane(__m128i a) { return _mm256_zextsi128_si256(a); }
INLINE __m128i first_lane(vec a) { return _mm256_castsi256_si128(a); }
INLINE __m128i last_lane(vec a) { return _mm256_extracti128_si256(a, 1); }
INLINE __m128i xor_of_lanes(vec a) { return first_lane(a) ^ last_lane(a); }
#endif

/* Lane i comes from, or goes to, `stride` * i bytes on. */
INLINE vec load_strided(const u8 *in, size_t stride) {
    if (LANES == 1 || stride == 16) return load_vector(in);
#if VECTOR_BITS == 256
    if (stride) return _mm256_loadu2_m128i((const __m128i *)(in + stride), (const __m128i *)in);
#endif
    return every_lane(load_lane(in));
}

INLINE void store_strided(u8 *out, size_t stride, vec a) {
    if (LANES == 1 || stride == 16) return store_vector(out, a);
    store_lane(out, first_lane(a));
    if (stride) store_lane(out + stride, last_lane(a));
}

/* Each lane's low word in both of its words, by a load unit alone. Compilers would shuffle. */
INLINE vec load_low_words_twice(const u8 *in) {
    vec words;
#ifdef __AVX__
    __asm__("vmovddup %1, %0" : "=v"(words) : "m"(*(const u8(*)[VECTOR_BYTES])in));
#else
    __asm__("movddup %1, %0" : "=x"(words) : "m"(*(const u8(*)[VECTOR_BYTES])in));
#endif
    return words;
}

/* A lane as two 64-bit words: the low one moved up, the high one moved down, or both. */
INLINE vec word_up(vec a) { return MM_WHOLE(slli)(a, 8); }
INLINE vec word_down(vec a) { return MM_WHOLE(srli)(a, 8); }
INLINE vec swap_words(vec a) { return MM(shuffle_epi32)(a, 0x4e); }
/* word_down(low) + word_up(high) */
INLINE vec middle_words(vec low, vec high) { return MM(alignr_epi8)(high, low, 8); }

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
