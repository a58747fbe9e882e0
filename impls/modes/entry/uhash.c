/* crypto_uhash over the hash block named CPB_BLOCK. */
#include "hash_blocks.h"
#include "lengths.h"

typedef JOIN(CPB_BLOCK, _state) block_state;
#define block_setup JOIN(CPB_BLOCK, _setup)
#define block_hash JOIN(CPB_BLOCK, _hash)

const cpb_length cpb_state_bytes = sizeof(block_state);

int crypto_uhash_beforenm(u8 *state, const u8 *key) {
    block_setup((block_state *)state, key, ANY_LENGTH);
    return 0;
}

int crypto_uhash_afternm(u8 *out, const u8 *in, cpb_length inlen, const u8 *state) {
    if (!takes_length(inlen)) return -1;
    block_hash(out, in, inlen, (const block_state *)state);
    return 0;
}

int crypto_uhash(u8 *out, const u8 *in, cpb_length inlen, const u8 *key) {
    block_state state;
    block_setup(&state, key, inlen);
    return crypto_uhash_afternm(out, in, inlen, state.opaque);
}
