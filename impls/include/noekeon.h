/* NOEKEON in direct-key mode. Key and block are big-endian words, as in its specification. Define
 * `word` as a 32-bit integer or a vector of them, and rotate_word as a left rotation. */
#pragma once

#include "xex_blocks.h"

enum { BLOCK_BYTES = 16, ROUNDS = 16 };

struct schedule {
    u32 key[2][4]; /* for each direction */
};

/* Successive powers of x in AES's field. */
static const u8 ROUND_CONSTANTS[ROUNDS + 1] = {0x80, 0x1b, 0x36, 0x6c, 0xd8, 0xab, 0x4d, 0x9a, 0x2f,
                                               0x5e, 0xbc, 0x63, 0xc6, 0x97, 0x35, 0x6a, 0xd4};

/* Adds a mix of words `from` and `from` + 2 to the other two. */
INLINE void diffuse(word a[4], int from) {
    word sum = a[from] ^ a[from + 2];
    sum ^= rotate_word(sum, 8) ^ rotate_word(sum, 24);
    a[1 - from] ^= sum;
    a[3 - from] ^= sum;
}

INLINE void theta(word a[4], const u32 key[4]) {
    diffuse(a, 0);
    UNROLLED
    for (int i = 0; i < 4; i++) a[i] ^= key[i];
    diffuse(a, 1);
}

/* Pi1, Gamma and Pi2. */
INLINE void substitute_slices(word a[4]) {
    word b0 = a[0], b1 = rotate_word(a[1], 1), b2 = rotate_word(a[2], 5), b3 = rotate_word(a[3], 2);
    b1 ^= ~(b3 | b2);
    b0 ^= b2 & b1;
    b2 ^= b0 ^ b1 ^ b3;
    b1 ^= ~(b0 | b2); /* words 0 and 3 have changed places */
    b3 ^= b2 & b1;
    a[0] = b3, a[1] = rotate_word(b1, 31), a[2] = rotate_word(b2, 27), a[3] = rotate_word(b0, 30);
}

void xex_setup(xex_state *state, const u8 *key) {
    struct schedule *schedule = STATE_AS(struct schedule, state);
    word a[4];
    for (int i = 0; i < 4; i++)
        a[i] = (word){0} + (schedule->key[ENCRYPT][i] = load32_be(key + 4 * i));
    theta(a, (const u32[4]){0});
    for (int i = 0; i < 4; i++) memcpy(&schedule->key[DECRYPT][i], &a[i], sizeof(u32));
}

/* `words` holds `count` states of four words. */
INLINE void noekeon(word *words, int count, const struct schedule *schedule,
                    enum direction direction) {
    NOT_UNROLLED
    for (int round = 0; round <= ROUNDS; round++) {
        UNROLLED
        for (int i = 0; i < count; i++) {
            word *a = words + 4 * i;
            if (direction == ENCRYPT) a[0] ^= (u32)ROUND_CONSTANTS[round];
            theta(a, schedule->key[direction]);
            if (direction == DECRYPT) a[0] ^= (u32)ROUND_CONSTANTS[ROUNDS - round];
        }
        if (round == ROUNDS) return;
        UNROLLED
        for (int i = 0; i < count; i++) substitute_slices(words + 4 * i);
    }
}
