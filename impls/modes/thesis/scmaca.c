/* SC-MACa: the hash key is SC(0), and the tag is SC1(Hash(M)).
 * UNSAFE on the empty message, whose hash is 0: with Salsa20 its tag is half the hash key. */
#include "cipher.h"
#include "operations.h"

const cpb_length cpb_state_bytes = sizeof(scheme_state);

INLINE void hash_key_iv(u8 iv[16], const cipher_state *cipher) {
    (void)cipher;
    memcpy(iv, FIXED_STRING, 16);
}

int crypto_auth_beforenm(u8 *state, const u8 *key) {
    scheme_setup((scheme_state *)state, key, ANY_LENGTH);
    return 0;
}

int crypto_auth_afternm(u8 *tag, const u8 *in, cpb_length inlen, const u8 *opaque) {
    const scheme_state *state = (const scheme_state *)opaque;
    u8 digest[16];
    scheme_hash(digest, in, inlen, state);
    cipher_block(tag, digest, &state->cipher);
    return 0;
}

int crypto_auth(u8 *tag, const u8 *in, cpb_length inlen, const u8 *key) {
    scheme_state state;
    scheme_setup(&state, key, inlen);
    return crypto_auth_afternm(tag, in, inlen, (const u8 *)&state);
}
