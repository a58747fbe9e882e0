/* Stands in for 256-bit VPCLMULQDQ and VAES with two 128-bit instructions each, so that those
 * kernels can be checked on any CPU with AVX2. It is never timed. */
#pragma once

#include <immintrin.h>

#define LOW_LANE(a) _mm256_castsi256_si128(a)
#define HIGH_LANE(a) _mm256_extracti128_si256(a, 1)
#define BY_LANES(instruction, a, b, ...)                                                           \
    _mm256_set_m128i(instruction(HIGH_LANE(a), HIGH_LANE(b), ##__VA_ARGS__),                       \
                     instruction(LOW_LANE(a), LOW_LANE(b), ##__VA_ARGS__))

#undef _mm256_clmulepi64_epi128
#define _mm256_clmulepi64_epi128(a, b, words) BY_LANES(_mm_clmulepi64_si128, a, b, words)
#define _mm256_aesenc_epi128(a, b) BY_LANES(_mm_aesenc_si128, a, b)
#define _mm256_aesdec_epi128(a, b) BY_LANES(_mm_aesdec_si128, a, b)
#define _mm256_aesdeclast_epi128(a, b) BY_LANES(_mm_aesdeclast_si128, a, b)
#define _mm256_aesenclast_epi128(a, b) BY_LANES(_mm_aesenclast_si128, a, b)
