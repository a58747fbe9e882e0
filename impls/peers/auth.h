/* crypto_auth or crypto_onetimeauth from an adaptor's set_key and authenticate. */
#pragma once

#include "operations.h"
#include "shared_context.h"

static int authenticate(u8 *tag, const u8 *in, size_t length);

const cpb_length cpb_state_bytes = sizeof(peer_state);

int CRYPTO_NAMESPACE(beforenm)(u8 *state, const u8 *key) {
    peer_setup((peer_state *)state, key);
    return 0;
}

int CRYPTO_NAMESPACE(afternm)(u8 *tag, const u8 *in, cpb_length inlen, const u8 *state) {
    return use_state((const peer_state *)state) || authenticate(tag, in, inlen) ? -1 : 0;
}

int CRYPTO_NAMESPACETOP(u8 *tag, const u8 *in, cpb_length inlen, const u8 *key) {
    peer_state state;
    peer_setup(&state, key);
    return CRYPTO_NAMESPACE(afternm)(tag, in, inlen, (const u8 *)&state);
}
