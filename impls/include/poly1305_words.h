/* Poly1305's key and running sum as 64-bit words: word[0] + 2^64 word[1] + 2^128 word[2]. */
#pragma once

#include "hash_blocks.h"

struct scalar_key {
    u64 r[2], r1_folded, s[2]; /* r1_folded is 5 r[1] / 4 */
};

INLINE void load_clamped(u64 r[2], const u8 *key) {
    r[0] = load64_le(key) & 0x0ffffffc0fffffff;
    r[1] = load64_le(key + 8) & 0x0ffffffc0ffffffc;
}

/* The value of five limbs of up to 31 bits each. */
INLINE void join_limbs(u64 word[3], const u64 at[5]) {
    u64 sum = at[0] + (at[1] << 26);
    u64 low = (u32)sum;
    sum = (sum >> 32) + (at[2] << 20);
    word[0] = low | sum << 32;
    sum = (sum >> 32) + (at[3] << 14);
    low = (u32)sum;
    sum = (sum >> 32) + (at[4] << 8);
    word[1] = low | sum << 32;
    word[2] = sum >> 32;
}

/* (h mod p) + s, modulo 2^128, for h < 2 p. As h - p = h + 5 - 2^130, it adds 5 if h + 5 >= 2^130.
 */
INLINE void store_tag(u8 out[16], const u64 h[3], const u64 s[2]) {
    u64 carry = h[0] + 5 < 5;
    carry = h[1] + carry < carry;
    u64 correction = -((h[2] + carry) >> 2) & 5;
    u64 low = h[0] + correction, high = h[1] + (low < correction);
    low += s[0];
    store64_le(out, low);
    store64_le(out + 8, high + s[1] + (low < s[0]));
}
