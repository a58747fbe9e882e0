/* Poly1305 (RFC 8439), with products of 32 by 32 bits only. */
#include "poly1305_words.h"

typedef u64 limb;
INLINE limb multiply_limbs(limb a, limb b) { return (u64)(u32)a * (u32)b; }
#include "poly1305_limbs.h"

struct key {
    multiplier r;
    u64 s[2];
};

void poly1305_setup(poly1305_state *state, const u8 *key, size_t longest) {
    (void)longest;
    u64 r[2];
    load_clamped(r, key);
    *STATE_AS(struct key, state) = (struct key){multiplier_of(split(r[0], r[1], 0)),
                                                {load64_le(key + 16), load64_le(key + 24)}};
}

/* h = (h + block + 2^128 marker) r, for each block. */
static void absorb(hash_sum *sum, const u8 *in, size_t blocks, u64 marker, const struct key *key) {
    limbs h = split(sum->word[0], sum->word[1], sum->word[2]);
    for (; blocks; blocks--, in += 16) {
        limbs a = add_limbs(h, split(load64_le(in), load64_le(in + 8), marker)), product = {{0}};
        UNROLLED
        for (int i = 0; i < 5; i++) product = add_row(product, a, i, &key->r);
        h = carry(product);
    }
    join_limbs(sum->word, h.at);
}

void poly1305_absorb(hash_sum *sum, const u8 *in, size_t blocks, const poly1305_state *state) {
    absorb(sum, in, blocks, 1, STATE_AS(const struct key, state));
}

void poly1305_finish(u8 *out, const hash_sum *sum, const u8 *in, size_t length,
                     const poly1305_state *state) {
    const struct key *key = STATE_AS(const struct key, state);
    hash_sum last = *sum;
    absorb(&last, in, length / 16, 1, key);
    if (length % 16) {
        u8 block[16] = {0};
        memcpy(block, in + length / 16 * 16, length % 16);
        block[length % 16] = 1;
        absorb(&last, block, 1, 0, key);
    }
    store_tag(out, last.word, key->s);
}

void poly1305_hash(u8 *out, const u8 *in, size_t length, const poly1305_state *state) {
    poly1305_finish(out, &(hash_sum){0}, in, length, state);
}
