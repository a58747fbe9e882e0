/* crypto_auth or crypto_onetimeauth from an adaptor's set_key and authenticate. */
#pragma once

#include "shared_context.h"
#include "verify.h"

static int authenticate(u8 *tag, const u8 *in, size_t length);

int CRYPTO_NAMESPACE(afternm)(u8 *tag, const u8 *in, cpb_length inlen, const u8 *state) {
    return use_state(state) || authenticate(tag, in, inlen) ? -1 : 0;
}

int CRYPTO_NAMESPACETOP(u8 *tag, const u8 *in, cpb_length inlen, const u8 *key) {
    return use_key(key) || authenticate(tag, in, inlen) ? -1 : 0;
}
