/* XTS (IEEE 1619) with ciphertext stealing, over any block cipher. The key is the data key and then
 * the tweak key, and the tweak is one block. */
#include "api.h"
#include "xex_blocks.h"

enum { BLOCK = CPB_BLOCK_BYTES };

typedef struct {
    xex_state data, tweak;
} wide_state;

INLINE void wide_setup(wide_state *state, const u8 *key, size_t longest) {
    (void)longest;
    xex_setup(&state->data, key);
    xex_setup(&state->tweak, key + CRYPTO_KEYBYTES / 2);
}

/* The last whole block and `extra` bytes more. Decryption takes their two masks in the other order.
 */
static void steal(u8 *out, const u8 *in, size_t extra, xex_mask mask, const xex_state *cipher,
                  enum direction direction) {
    xex_mask masks[2] = {mask, mask_times_x(mask, BLOCK)};
    u8 block[BLOCK], partial[BLOCK];
    memcpy(partial, in + BLOCK, extra);
    xex_blocks(block, in, BLOCK, &masks[direction == DECRYPT], cipher, direction);
    memcpy(out + BLOCK, block, extra);
    memcpy(block, partial, extra);
    xex_blocks(out, block, BLOCK, &masks[direction == ENCRYPT], cipher, direction);
}

INLINE int wide_permute(u8 *out, const u8 *in, size_t length, const u8 *tweak, size_t tweak_length,
                        const wide_state *state, enum direction direction) {
    if (tweak_length != BLOCK) return -1;
    u8 first[16] = {0};
    xex_blocks(first, tweak, BLOCK, &(xex_mask){0}, &state->tweak, ENCRYPT);
    xex_mask mask = {load64_le(first), load64_le(first + 8)};
    size_t extra = length % BLOCK, plain = extra ? length - extra - BLOCK : length;
    if (plain) xex_blocks(out, in, plain, &mask, &state->data, direction);
    if (extra) steal(out + plain, in + plain, extra, mask, &state->data, direction);
    return 0;
}

#include "modes/entry/wide.h"
