/* crypto_uhash or crypto_onetimeauth over the hash block named CPB_BLOCK. */
#include "hash_blocks.h"
#include "lengths.h"

typedef JOIN(CPB_BLOCK, _state) block_state;
#define block_setup JOIN(CPB_BLOCK, _setup)
#define block_hash JOIN(CPB_BLOCK, _hash)

const cpb_length cpb_state_bytes = sizeof(block_state);

int CRYPTO_NAMESPACE(beforenm)(u8 *state, const u8 *key) {
    block_setup((block_state *)state, key, ANY_LENGTH);
    return 0;
}

int CRYPTO_NAMESPACE(afternm)(u8 *out, const u8 *in, cpb_length inlen, const u8 *state) {
    if (!takes_length(inlen)) return -1;
    block_hash(out, in, inlen, (const block_state *)state);
    return 0;
}

int CRYPTO_NAMESPACETOP(u8 *out, const u8 *in, cpb_length inlen, const u8 *key) {
    block_state state;
    block_setup(&state, key, inlen);
    return CRYPTO_NAMESPACE(afternm)(out, in, inlen, (const u8 *)&state);
}
