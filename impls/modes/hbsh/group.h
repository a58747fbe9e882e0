/* The group of HBSH's hashes: little-endian integers modulo 2^128. */
#pragma once

#include "common.h"

/* One store, so that the cipher's 16-byte load need not wait for two halves to retire. */
INLINE void store_128(u8 *out, u64 low, u64 high) {
    u64 both __attribute__((vector_size(16))) = {LITTLE(64, low), LITTLE(64, high)};
    memcpy(out, &both, sizeof both);
}

INLINE void add_128(u8 *out, const u8 *a, const u8 *b) {
    u64 low = load64_le(a) + load64_le(b);
    store_128(out, low, load64_le(a + 8) + load64_le(b + 8) + (low < load64_le(b)));
}

INLINE void subtract_128(u8 *out, const u8 *a, const u8 *b) {
    u64 borrow = load64_le(a) < load64_le(b);
    store_128(out, load64_le(a) - load64_le(b), load64_le(a + 8) - load64_le(b + 8) - borrow);
}
