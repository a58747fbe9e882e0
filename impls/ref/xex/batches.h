/* xex_blocks, from a cipher's BLOCK_BYTES, BATCH_BYTES and permute_batch. */
#pragma once

#include "stream_blocks.h"
#include "xex_blocks.h"

void xex_blocks(u8 *out, const u8 *in, size_t length, xex_mask *mask, const xex_state *state,
                enum direction direction) {
    u8 masks[BATCH_BYTES], blocks[BATCH_BYTES] = {0};
    for (size_t at = 0; at < length; at += BATCH_BYTES) {
        size_t bytes = smaller(BATCH_BYTES, length - at);
        for (size_t i = 0; i < bytes; i += BLOCK_BYTES) {
            store_mask(masks + i, *mask, BLOCK_BYTES);
            *mask = mask_times_x(*mask, BLOCK_BYTES);
        }
        apply_keystream(blocks, in + at, masks, bytes);
        if (direction == ENCRYPT)
            permute_batch(blocks, STATE_AS(const struct schedule, state), ENCRYPT);
        else
            permute_batch(blocks, STATE_AS(const struct schedule, state), DECRYPT);
        apply_keystream(out + at, blocks, masks, bytes);
    }
}
