/* hs1_absorb, for backends that differ only in how many lanes a word holds. Define `word` as a
 * 64-bit integer or a vector of them, multiply32 as the product of their low halves, and spread32,
 * which puts a message word in the low half of each. */
#pragma once

#include "hs1_blocks.h"

/* h k + a modulo p = 2^61 - 1, for h < 2^62 and k, a < 2^60. With 2^64 = 8, the sum is below
 * 2^61 + (2^34 + 2^61) + (8 + 2^61) + 2^60 < 2^63, and one fold leaves it below 2^61 + 4. */
INLINE word polynomial_step(word h, word k, word a) {
    word h_high = SHIFT_DOWN(h, 32), k_high = SHIFT_DOWN(k, 32);
    word low = multiply32(h, k), middle = multiply32(h_high, k) + multiply32(h, k_high);
    word sum =
        SHIFT_UP(multiply32(h_high, k_high), 3) + a + SHIFT_DOWN(low, 61) + (low & HS1_PRIME);
    sum += SHIFT_DOWN(middle, 29) + (SHIFT_UP(middle, 32) & HS1_PRIME);
    return SHIFT_DOWN(sum, 61) + (sum & HS1_PRIME);
}

INLINE word load_word(const u64 *lanes) {
    word w;
    memcpy(&w, lanes, sizeof w);
    return w;
}

INLINE word nh_group(const u8 *block, int group, const hs1_key *key, int lane) {
    word x[4];
    UNROLLED
    for (int i = 0, j = 4 * group; i < 4; i++, j++)
        x[i] = spread32(block + 4 * j) + load_word(&key->nh[j][lane]);
    return multiply32(x[0], x[2]) + multiply32(x[1], x[3]);
}

void hs1_absorb(u64 sums[HS1_LANES], const u8 *in, size_t length, const hs1_key *key) {
    for (int lane = 0; lane < key->lanes; lane += sizeof(word) / 8) {
        word h = load_word(sums + lane), k = load_word(key->polynomial + lane);
        for (size_t at = 0; at < length; at += HS1_BLOCK_BYTES) {
            word nh = {0};
            if (length - at >= HS1_BLOCK_BYTES) {
                UNROLLED
                for (int group = 0; group < 4; group++) nh += nh_group(in + at, group, key, lane);
            } else {
                nh += (u64)length % 16;
                for (int group = 0; at + 16 * group < length; group++)
                    nh += nh_group(in + at, group, key, lane);
            }
            h = polynomial_step(h, k, nh & HS1_NH_MASK);
        }
        memcpy(sums + lane, &h, sizeof h);
    }
}
