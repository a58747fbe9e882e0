/* A block cipher as a building block, in the form that XTS needs. Each backend defines these. */
#pragma once

#include "common.h"

enum direction { ENCRYPT, DECRYPT };

typedef struct {
    ALIGNED u8 opaque[2432];
} xex_state;

/* A little-endian element of GF(2^128), or in `low` alone of GF(2^64) for 8-byte blocks. */
typedef struct {
    u64 low, high;
} xex_mask;

void xex_setup(xex_state *state, const u8 *key);

/* Block j becomes E(block + mask x^j) + mask x^j, and `mask` moves on past the last block. A mask
 * of zero gives the plain cipher. `length` is whole blocks, and `out` may equal `in`. */
void xex_blocks(u8 *out, const u8 *in, size_t length, xex_mask *mask, const xex_state *state,
                enum direction direction);

/* The moduli are x^128 + x^7 + x^2 + x + 1 and x^64 + x^4 + x^3 + x + 1. */
INLINE xex_mask mask_times_x(xex_mask mask, size_t block_bytes) {
    if (block_bytes == 8) return (xex_mask){mask.low << 1 ^ (-(mask.low >> 63) & 0x1b), 0};
    return (xex_mask){mask.low << 1 ^ (-(mask.high >> 63) & 0x87), mask.high << 1 | mask.low >> 63};
}

INLINE void store_mask(u8 *out, xex_mask mask, size_t block_bytes) {
    store64_le(out, mask.low);
    if (block_bytes == 16) store64_le(out + 8, mask.high);
}
