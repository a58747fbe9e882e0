/* The libraries keep their keys in contexts on the heap, and a state has no call that frees it. So
 * an adaptor owns one context, and a state holds the key with a serial number: a keyed call sets
 * the key again only if another state has used the context since. Not thread-safe.
 *
 * The adaptor defines set_key, which creates the context on first use. */
#pragma once

#include "api.h"
#include "common.h"
#include "operations.h"

static int set_key(const u8 *key);

struct peer_state {
    u64 serial;
    u8 key[CRYPTO_KEYBYTES];
};

const cpb_length cpb_state_bytes = sizeof(struct peer_state);

static u64 last_serial, serial_in_context;

INLINE int use_key(const u8 *key) {
    serial_in_context = 0;
    return set_key(key);
}

INLINE int use_state(const u8 *opaque) {
    const struct peer_state *state = (const struct peer_state *)opaque;
    if (state->serial == serial_in_context) return 0;
    serial_in_context = state->serial;
    return set_key(state->key);
}

int CRYPTO_NAMESPACE(beforenm)(u8 *opaque, const u8 *key) {
    struct peer_state *state = (struct peer_state *)opaque;
    memcpy(state->key, key, CRYPTO_KEYBYTES);
    state->serial = ++last_serial;
    return use_state(opaque);
}
