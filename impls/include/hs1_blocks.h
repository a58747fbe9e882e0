/* HS1's hash as a building block: NH on 64-byte blocks, under a polynomial modulo 2^61 - 1, in up
 * to 6 independent lanes. */
#pragma once

#include "common.h"

enum { HS1_LANES = 8, HS1_BLOCK_BYTES = 64 };
#define HS1_PRIME (((u64)1 << 61) - 1)
#define HS1_NH_MASK (((u64)1 << 60) - 1)

typedef struct {
    ALIGNED u64 nh[16][HS1_LANES]; /* nh[j][i] = kN[4 i + j], a 32-bit word */
    u64 polynomial[HS1_LANES];     /* below 2^60 */
    int lanes;
} hs1_key;

/* Continues each lane's sum, which starts at 1 and stays below 2^62. The last block may be short;
 * `in` must then have zeros up to a multiple of 16 bytes. */
void hs1_absorb(u64 sums[HS1_LANES], const u8 *in, size_t length, const hs1_key *key);
