/* AE-2a: the hash key is SC(SC1(0)), R || Z = SC(N), C = M + Z and the tag is Hash(C) + R.
 * It takes no associated data. UNSAFE with the nonce 0: with Salsa20 that leads to the hash key. */
#include "cipher.h"

typedef scheme_state aead_state;
#define aead_setup scheme_setup

INLINE void hash_key_iv(u8 iv[16], const cipher_state *cipher) {
    cipher_block(iv, FIXED_STRING, cipher);
}

/* R and the start of Z, up to a block's end or, for a short message, all of it. */
struct head {
    position start;
    size_t length;
    u8 r[16], z[240];
};

INLINE void make_head(struct head *head, size_t length, const u8 *nonce,
                      const cipher_state *cipher) {
    head->start = position_of(nonce, cipher);
    head->length = length <= sizeof head->z ? length : 64 - sizeof head->r;
    u8 *stream = (u8 *)head + offsetof(struct head, r);
    cipher_xor(stream, NULL, (sizeof head->r + head->length + 15) / 16 * 16, head->start, 0,
               cipher);
}

INLINE void xor_message(u8 *out, const u8 *in, size_t length, const struct head *head,
                        const cipher_state *cipher) {
    size_t done = head->length;
    apply_keystream(out, in, head->z, done);
    if (length > done) cipher_xor(out + done, in + done, length - done, head->start, 64, cipher);
}

INLINE void make_tag(u8 tag[16], const u8 *c, size_t length, const struct head *head,
                     const aead_state *state) {
    scheme_hash(tag, c, length, state);
    apply_keystream(tag, tag, head->r, 16);
}

INLINE int aead_seal(u8 *out, const u8 *m, size_t length, const u8 *ad, size_t ad_length,
                     const u8 *nonce, const aead_state *state) {
    (void)ad;
    if (ad_length) return -1;
    struct head head;
    make_head(&head, length, nonce, &state->cipher);
    xor_message(out, m, length, &head, &state->cipher);
    make_tag(out + length, out, length, &head, state);
    return 0;
}

INLINE int aead_open(u8 *out, const u8 *c, size_t length, const u8 *ad, size_t ad_length,
                     const u8 *nonce, const aead_state *state) {
    (void)ad;
    if (ad_length) return -1;
    struct head head;
    u8 expected[16];
    make_head(&head, length, nonce, &state->cipher);
    make_tag(expected, c, length, &head, state);
    if (tags_differ(expected, c + length, sizeof expected)) return -1;
    xor_message(out, c, length, &head, &state->cipher);
    return 0;
}

#include "modes/entry/aead.h"
