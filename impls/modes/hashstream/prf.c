#include "core.h"
#include "operations.h"

const cpb_length cpb_state_bytes = sizeof(hashstream_keys);

int crypto_prf_beforenm(u8 *state, const u8 *key) {
    hashstream_setup((hashstream_keys *)state, key, ANY_LENGTH);
    return 0;
}

int crypto_prf_afternm(u8 *out, cpb_length outlen, const u8 *in, cpb_length inlen, const u8 *nonce,
                       const u8 *state) {
    const hashstream_keys *keys = (const hashstream_keys *)state;
    u8 h[16];
    if (is_too_long(outlen)) return -1;
    hashstream_hash(h, in, inlen, keys);
    hashstream_xor(out, NULL, outlen, h, nonce, keys);
    return 0;
}

int crypto_prf(u8 *out, cpb_length outlen, const u8 *in, cpb_length inlen, const u8 *nonce,
               const u8 *key) {
    hashstream_keys keys;
    hashstream_setup(&keys, key, inlen);
    return crypto_prf_afternm(out, outlen, in, inlen, nonce, (const u8 *)&keys);
}
