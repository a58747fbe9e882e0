/* ChaCha and Salsa20 with an 8-byte nonce, and XChaCha with 24 bytes. They have no key schedule. */
#include "api.h"
#include "stream_blocks.h"

typedef struct {
    u8 key[32];
} stream_state;

INLINE void stream_setup(stream_state *state, const u8 *key) { memcpy(state->key, key, 32); }

INLINE int stream_xor(u8 *out, const u8 *in, size_t length, const u8 *nonce,
                      const stream_state *state) {
#if CRYPTO_NONCEBYTES == 24
    xchacha_xor(out, in, length, state->key, nonce);
#else
    JOIN(CPB_BLOCK, _xor)(out, in, length, state->key, 0, load64_le(nonce));
#endif
    return 0;
}

#include "stream.h"
