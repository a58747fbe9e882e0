/* MeshHash's words and S-box, for any choice of its parameters.
 *
 * The constants of a w-bit word follow the paper's recipe: the largest primes under 2^w / phi,
 * 2^w / e and w / phi. A word of any size is kept in a u64. */
#pragma once

#include "common.h"

#ifndef CPB_WORD_BITS
#define CPB_WORD_BITS 64
#endif
#ifndef CPB_PIPES
#define CPB_PIPES (CPB_DIGEST_BITS <= 192 ? 4 : (CPB_DIGEST_BITS + 63) / 64 + 1)
#endif
#ifndef CPB_LAYERS
#define CPB_LAYERS 2
#endif
#ifndef CPB_ROTATIONS
#define CPB_ROTATIONS 1
#endif
#ifndef CPB_COUNTER
#define CPB_COUNTER 1
#endif
#ifndef CPB_FEEDBACK /* MeshHash2 */
#define CPB_FEEDBACK 0
#endif

#define BY_WORD_SIZE(w8, w12, w16, w32, w64)                                                       \
    (WORD_BITS == 8    ? w8                                                                        \
     : WORD_BITS == 12 ? w12                                                                       \
     : WORD_BITS == 16 ? w16                                                                       \
     : WORD_BITS == 32 ? w32                                                                       \
                       : w64)

enum { PIPES = CPB_PIPES, WORD_BITS = CPB_WORD_BITS };
enum { ROTATION = CPB_ROTATIONS * BY_WORD_SIZE(3, 7, 7, 19, 37) };
#define WORD_MASK (~(u64)0 >> (64 - WORD_BITS))
#define MULTIPLIER BY_WORD_SIZE(157, 2531, 40499, 2654435761u, 0x9e3779b97f4a7bb9u)
#define ADDEND BY_WORD_SIZE(89, 1499, 24109, 1580030131u, 0x5e2d58d8b3bcdef7u)

/* Macros, to serve words and vectors of words alike. Neither shift reaches the word's size, so a
 * rotation by 0 is defined. */
#define ROTATE_RIGHT(v, places)                                                                    \
    (((v) >> (places) % WORD_BITS | (v) << (WORD_BITS - (places) % WORD_BITS) % WORD_BITS) &       \
     WORD_MASK)
#define APPLY_SBOX(v)                                                                              \
    for (int layer = 0; layer < CPB_LAYERS; layer++)                                               \
    v = (v * MULTIPLIER + ADDEND) & WORD_MASK, v = ROTATE_RIGHT(v, ROTATION)

INLINE u64 sbox(u64 v) {
    APPLY_SBOX(v);
    return v;
}

INLINE u64 pipe_constant(unsigned pipe) { return pipe * (u64)0x0101010101010101 & WORD_MASK; }

/* What a round makes of one pipe, before the next pipe is added. */
INLINE u64 turned(u64 x, unsigned pipe) { return sbox(ROTATE_RIGHT(x, ROTATION * pipe)); }
INLINE u64 mixed(u64 x, unsigned pipe, u64 data) {
    return turned(x ^ pipe_constant(pipe) ^ data, pipe);
}

/* Counters have four limbs of a word each. Ours stop at 2^64, which no run reaches. */
INLINE u64 limb(u64 counter, unsigned index) {
    return index * WORD_BITS < 64 ? counter >> index * WORD_BITS % 64 & WORD_MASK : 0;
}
