/* crypto_aead's five calls, from a file's `aead_state`, aead_setup, aead_seal and aead_open.
 *
 * The tag follows the ciphertext. aead_setup is told the most bytes that will be hashed. aead_open
 * gets the message's length, and returns -1 with no plaintext in `out` if the tag is wrong. */
#pragma once

#include "api.h"
#include "operations.h"

const cpb_length cpb_state_bytes = sizeof(aead_state);

int crypto_aead_beforenm(u8 *state, const u8 *key) {
    aead_setup((aead_state *)state, key, SIZE_MAX);
    return 0;
}

int crypto_aead_encrypt_afternm(u8 *c, cpb_length *clen, const u8 *m, cpb_length mlen, const u8 *ad,
                                cpb_length adlen, const u8 *nsec, const u8 *npub, const u8 *state) {
    (void)nsec;
    if (mlen > CPB_MOST_BYTES || aead_seal(c, m, mlen, ad, adlen, npub, (const aead_state *)state))
        return -1;
    *clen = mlen + CRYPTO_ABYTES;
    return 0;
}

int crypto_aead_decrypt_afternm(u8 *m, cpb_length *mlen, u8 *nsec, const u8 *c, cpb_length clen,
                                const u8 *ad, cpb_length adlen, const u8 *npub, const u8 *state) {
    (void)nsec;
    *mlen = 0;
    if (clen < CRYPTO_ABYTES || clen - CRYPTO_ABYTES > CPB_MOST_BYTES) return -1;
    if (aead_open(m, c, clen - CRYPTO_ABYTES, ad, adlen, npub, (const aead_state *)state))
        return -1;
    *mlen = clen - CRYPTO_ABYTES;
    return 0;
}

int crypto_aead_encrypt(u8 *c, cpb_length *clen, const u8 *m, cpb_length mlen, const u8 *ad,
                        cpb_length adlen, const u8 *nsec, const u8 *npub, const u8 *key) {
    aead_state state;
    aead_setup(&state, key, mlen + adlen);
    return crypto_aead_encrypt_afternm(c, clen, m, mlen, ad, adlen, nsec, npub, (const u8 *)&state);
}

int crypto_aead_decrypt(u8 *m, cpb_length *mlen, u8 *nsec, const u8 *c, cpb_length clen,
                        const u8 *ad, cpb_length adlen, const u8 *npub, const u8 *key) {
    aead_state state;
    aead_setup(&state, key, clen + adlen);
    return crypto_aead_decrypt_afternm(m, mlen, nsec, c, clen, ad, adlen, npub, (const u8 *)&state);
}
