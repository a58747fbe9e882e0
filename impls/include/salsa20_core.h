/* The Salsa20/20 block function, with a 32-byte key. SUPERCOP's checksums are built on it too. */
#pragma once

#include "common.h"

INLINE void salsa20_quarter_round(u32 x[16], int a, int b, int c, int d) {
    x[b] ^= rotate_left32(x[a] + x[d], 7);
    x[c] ^= rotate_left32(x[b] + x[a], 9);
    x[d] ^= rotate_left32(x[c] + x[b], 13);
    x[a] ^= rotate_left32(x[d] + x[c], 18);
}

/* `position` is the nonce followed by the block counter. */
static inline void salsa20_core(u8 out[64], const u8 position[16], const u8 key[32]) {
    static const u8 sigma[] = "expand 32-byte k";
    u32 input[16], x[16];
    for (int i = 0; i < 4; i++) {
        input[5 * i] = load32_le(sigma + 4 * i);
        input[1 + i] = load32_le(key + 4 * i);
        input[6 + i] = load32_le(position + 4 * i);
        input[11 + i] = load32_le(key + 16 + 4 * i);
    }
    memcpy(x, input, sizeof x);
    for (int round = 0; round < 20; round += 2) {
        salsa20_quarter_round(x, 0, 4, 8, 12);
        salsa20_quarter_round(x, 5, 9, 13, 1);
        salsa20_quarter_round(x, 10, 14, 2, 6);
        salsa20_quarter_round(x, 15, 3, 7, 11);
        salsa20_quarter_round(x, 0, 1, 2, 3);
        salsa20_quarter_round(x, 5, 6, 7, 4);
        salsa20_quarter_round(x, 10, 11, 8, 9);
        salsa20_quarter_round(x, 15, 12, 13, 14);
    }
    for (int i = 0; i < 16; i++) store32_le(out + 4 * i, x[i] + input[i]);
}
