/* crypto_aead from an adaptor's set_key, seal_message and open_message. */
#pragma once

#include "shared_context.h"

static int seal_message(u8 *out, const u8 *m, size_t length, const u8 *ad, size_t ad_length,
                        const u8 *nonce);
static int open_message(u8 *out, const u8 *c, size_t length, const u8 *ad, size_t ad_length,
                        const u8 *nonce);

typedef peer_state aead_state;

#define aead_setup(state, key, longest) peer_setup(state, key)

INLINE int aead_seal(u8 *out, const u8 *m, size_t length, const u8 *ad, size_t ad_length,
                     const u8 *nonce, const aead_state *state) {
    return use_state(state) || seal_message(out, m, length, ad, ad_length, nonce);
}

INLINE int aead_open(u8 *out, const u8 *c, size_t length, const u8 *ad, size_t ad_length,
                     const u8 *nonce, const aead_state *state) {
    if (!use_state(state) && !open_message(out, c, length, ad, ad_length, nonce)) return 0;
    wipe(out, length);
    return -1;
}

#include "modes/entry/aead.h"
