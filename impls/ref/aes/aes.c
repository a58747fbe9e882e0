#include "sliced.h"
#include "stream_blocks.h"

void aes_setup(aes_state *state, const u8 *key) {
    expand_key(STATE_AS(struct schedule, state), key);
}

void aes_encrypt_block(u8 out[16], const u8 in[16], const aes_state *state) {
    aes_ctr_xor(out, NULL, 16, in, state);
}

void aes_ctr_xor(u8 *out, const u8 *in, size_t length, const u8 counter[16],
                 const aes_state *state) {
    u8 first[16], blocks[16 * BLOCKS];
    memcpy(first, counter, sizeof first);
    for (size_t at = 0; at < length; at += sizeof blocks) {
        for (int i = 0; i < BLOCKS; i++) add_to_counter(blocks + 16 * i, first, at / 16 + i);
        permute_batch(blocks, STATE_AS(const struct schedule, state), 0);
        apply_keystream(out + at, advanced(in, at), blocks, smaller(sizeof blocks, length - at));
    }
}
