/* crypto_stream from an adaptor's set_key and cipher_xor. The libraries give the keystream itself
 * only as the encryption of zeros. */
#pragma once

#include "shared_context.h"

static int cipher_xor(u8 *out, const u8 *in, size_t length, const u8 *nonce);

typedef peer_state stream_state;
#define stream_setup peer_setup

INLINE int stream_xor(u8 *out, const u8 *in, size_t length, const u8 *nonce,
                      const stream_state *state) {
    if (!in) in = memset(out, 0, length);
    return use_state(state) || cipher_xor(out, in, length, nonce) ? -1 : 0;
}

#include "modes/entry/stream.h"
