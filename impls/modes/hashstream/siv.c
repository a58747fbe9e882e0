/* SIV over Hashstream:  T = HS(N, pad16(A) || pad16(M) || |A| || |M|),  C = M + HS(N, T). */
#include "api.h"
#include "core.h"

typedef hashstream_keys aead_state;
typedef hash_sum associated_sum;

#define absorb JOIN(HASH_BLOCK, _absorb)
#define finish JOIN(HASH_BLOCK, _finish)

INLINE void aead_setup(aead_state *state, const u8 *key, size_t longest) {
    /* Padding and lengths add up to three blocks. */
    hashstream_setup(state, key, longest + smaller(48, ANY_LENGTH - longest));
}

/* Absorbs the whole blocks, leaves the rest in the zeros of `rest`, and gives its padded length. */
INLINE size_t absorb_whole(hash_sum *sum, u8 *rest, const u8 *in, size_t length,
                           const aead_state *state) {
    if (length >= 16) absorb(sum, in, length / 16, &state->hash);
    if (length % 16) apply_keystream(rest, NULL, in + length / 16 * 16, length % 16);
    return length % 16 ? 16 : 0;
}

INLINE hash_sum hash_associated(const u8 *ad, size_t length, const aead_state *state) {
    hash_sum sum = {0};
    u8 rest[16] = {0};
    if (absorb_whole(&sum, rest, ad, length, state)) absorb(&sum, rest, 1, &state->hash);
    return sum;
}

INLINE void make_tag(u8 *tag, hash_sum sum, const u8 *m, size_t length, size_t ad_length,
                     const u8 *nonce, const aead_state *state) {
    u8 rest[32] = {0}, h[16];
    size_t padded = absorb_whole(&sum, rest, m, length, state);
    store64_le(rest + padded, ad_length);
    store64_le(rest + padded + 8, length);
    finish(h, &sum, rest, padded + 16, &state->hash);
    hashstream_xor(tag, NULL, CRYPTO_ABYTES, h, nonce, state);
}

INLINE void xor_message(u8 *out, const u8 *in, size_t length, const u8 *tag, const u8 *nonce,
                        const aead_state *state) {
    u8 h[16];
    hashstream_hash(h, tag, CRYPTO_ABYTES, state);
    hashstream_xor(out, in, length, h, nonce, state);
}

#include "modes/siv.h"
