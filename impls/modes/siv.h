/* The SIV composition: the tag is a PRF of nonce, associated data and message, and it then selects
 * the stream. A file defines `aead_state`, `associated_sum`, aead_setup, hash_associated, make_tag
 * and xor_message. The output may lie on any input, so each is read before it can be lost. */
#pragma once

INLINE int aead_seal(u8 *out, const u8 *m, size_t length, const u8 *ad, size_t ad_length,
                     const u8 *nonce, const aead_state *state) {
    u8 tag[CRYPTO_ABYTES];
    make_tag(tag, hash_associated(ad, ad_length, state), m, length, ad_length, nonce, state);
    xor_message(out, m, length, tag, nonce, state);
    memcpy(out + length, tag, sizeof tag);
    return 0;
}

INLINE int aead_open(u8 *out, const u8 *c, size_t length, const u8 *ad, size_t ad_length,
                     const u8 *public_nonce, const aead_state *state) {
    u8 tag[CRYPTO_ABYTES], expected[CRYPTO_ABYTES], nonce[CRYPTO_NPUBBYTES];
    memcpy(tag, c + length, sizeof tag);
    memcpy(nonce, public_nonce, sizeof nonce);
    associated_sum sum = hash_associated(ad, ad_length, state);
    xor_message(out, c, length, tag, nonce, state);
    make_tag(expected, sum, out, length, ad_length, nonce, state);
    if (!tags_differ(tag, expected, sizeof tag)) return 0;
    if (length) wipe(out, length);
    return -1;
}

#include "modes/entry/aead.h"
