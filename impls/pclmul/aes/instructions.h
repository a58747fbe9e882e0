/* AES-NI, or VAES on two blocks a vector. */
#pragma once

#ifdef CPB_LEVEL_VAES
#define VECTOR_BITS 256
#define AES(step) _mm256_aes##step##_epi128
#else
#define VECTOR_BITS 128
#define AES(step) _mm_aes##step##_si128
#endif
#include "pclmul/vector.h"

enum { ROUNDS = CPB_KEY_BITS / 32 + 6 };

/* With one word in all four columns ShiftRows does nothing, so AESENCLAST is SubWord plus a
 * constant. That is several times faster than AESKEYGENASSIST. */
#define substitute_and_add _mm_aesenclast_si128
#include "key_schedule.h"
