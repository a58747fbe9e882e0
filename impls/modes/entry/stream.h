/* crypto_stream's five calls, from a file's `stream_state`, stream_setup and stream_xor, which
 * gives the keystream if its input is null. */
#pragma once

#include "api.h"
#include "operations.h"

const cpb_length cpb_state_bytes = sizeof(stream_state);

int crypto_stream_beforenm(u8 *state, const u8 *key) {
    stream_setup((stream_state *)state, key);
    return 0;
}

int crypto_stream_xor_afternm(u8 *out, const u8 *in, cpb_length inlen, const u8 *nonce,
                              const u8 *state) {
    return stream_xor(out, in, inlen, nonce, (const stream_state *)state);
}

int crypto_stream_xor(u8 *out, const u8 *in, cpb_length inlen, const u8 *nonce, const u8 *key) {
    stream_state state;
    stream_setup(&state, key);
    return stream_xor(out, in, inlen, nonce, &state);
}

int crypto_stream_afternm(u8 *out, cpb_length outlen, const u8 *nonce, const u8 *state) {
    return crypto_stream_xor_afternm(out, NULL, outlen, nonce, state);
}

int crypto_stream(u8 *out, cpb_length outlen, const u8 *nonce, const u8 *key) {
    return crypto_stream_xor(out, NULL, outlen, nonce, key);
}
