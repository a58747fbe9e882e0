/* A stream from a function that makes one 64-byte block. */
#pragma once

#include "stream_blocks.h"

typedef void block_function(u8 out[64], const u8 position[16], const u8 key[32]);

/* `position` holds the counter at `counter_at`, 0 or 8, and the nonce in its other half. */
INLINE void xor_blockwise(block_function *block, int counter_at, u8 *out, const u8 *in,
                          size_t length, const u8 key[32], u64 counter, u64 nonce) {
    u8 own_key[32], position[16], keystream[64];
    memcpy(own_key, key, sizeof own_key);
    store64_le(position + 8 - counter_at, nonce);
    for (size_t at = 0; at < length; at += 64) {
        store64_le(position + counter_at, counter++);
        block(keystream, position, own_key);
        apply_keystream(out + at, advanced(in, at), keystream, smaller(64, length - at));
    }
}
