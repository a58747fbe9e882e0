/* AES with AArch64's instructions. AESE adds its key first, where a textbook round adds it last. */
#pragma once

#include "vector.h"

enum { ROUNDS = CPB_KEY_BITS / 32 + 6 };

/* The step of the cipher, or of the equivalent inverse cipher, that takes round key `round`. */
INLINE vec aes_step(vec x, vec key, int round, int undo) {
    if (round == ROUNDS) return x ^ key;
    uint8x16_t a = (uint8x16_t)x, k = (uint8x16_t)key;
    if (round == ROUNDS - 1) return (vec)(undo ? vaesdq_u8(a, k) : vaeseq_u8(a, k));
    return (vec)(undo ? vaesimcq_u8(vaesdq_u8(a, k)) : vaesmcq_u8(vaeseq_u8(a, k)));
}

INLINE lane unmix_columns(lane key) { return (lane)vaesimcq_u8((uint8x16_t)key); }

/* With one word in all four columns ShiftRows does nothing. */
INLINE lane substitute_and_add(lane x, lane constant) {
    return (lane)vaeseq_u8((uint8x16_t)x, vdupq_n_u8(0)) ^ constant;
}

#include "simd/aes/key_schedule.h"
