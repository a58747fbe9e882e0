/* Speck with 128-bit blocks and a key of CPB_KEY_BITS. As in its designers' implementation guide,
 * bytes are little-endian words, y before x. Define `word` as a 64-bit integer or a vector of them,
 * and rotate_word as a left rotation. */
#pragma once

#include "xex_blocks.h"

enum { BLOCK_BYTES = 16, KEY_WORDS = CPB_KEY_BITS / 64, ROUNDS = 30 + KEY_WORDS };

struct schedule {
    u64 round_key[ROUNDS];
};

void xex_setup(xex_state *state, const u8 *key) {
    u64 k = load64_le(key), l[KEY_WORDS - 1];
    for (int i = 1; i < KEY_WORDS; i++) l[i - 1] = load64_le(key + 8 * i);
    UNROLLED
    for (int i = 0; i < ROUNDS; i++) {
        u64 *x = &l[i % (KEY_WORDS - 1)];
        STATE_AS(struct schedule, state)->round_key[i] = k;
        *x = ((*x >> 8 | *x << 56) + k) ^ i;
        k = (k << 3 | k >> 61) ^ *x;
    }
}

/* `words` holds `count` pairs (y, x). */
INLINE void speck(word *words, int count, const struct schedule *schedule,
                  enum direction direction) {
    NOT_UNROLLED
    for (int round = 0; round < ROUNDS; round++) {
        u64 key = schedule->round_key[direction == ENCRYPT ? round : ROUNDS - 1 - round];
        UNROLLED
        for (int i = 0; i < count; i++) {
            word *y = words + 2 * i, *x = y + 1;
            if (direction == ENCRYPT) {
                *x = (rotate_word(*x, 56) + *y) ^ key;
                *y = rotate_word(*y, 3) ^ *x;
            } else {
                *y = rotate_word(*y ^ *x, 61);
                *x = rotate_word((*x ^ key) - *y, 8);
            }
        }
    }
}
