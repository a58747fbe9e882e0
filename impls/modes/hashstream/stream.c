/* hs_stream alone, as the paper's Stream table times it: the output for the empty message. */
#include "core.h"

typedef struct {
    hashstream_keys keys;
    u8 hash[16];
} stream_state;

INLINE void stream_setup(stream_state *state, const u8 *key) {
    hashstream_setup(&state->keys, key, 0);
    hashstream_hash(state->hash, key, 0, &state->keys);
}

INLINE int stream_xor(u8 *out, const u8 *in, size_t length, const u8 *nonce,
                      const stream_state *state) {
    if (is_too_long(length)) return -1;
    hashstream_xor(out, in, length, state->hash, nonce, &state->keys);
    return 0;
}

#include "modes/entry/stream.h"
