/* Poly1305 with W = VECTOR_BITS / 64 interleaved sums. Each turn takes 2 W blocks,
 *
 *     h = h r^2W + m1 r^W + m2,
 *
 * so there is one carry chain for two products. At the end lane i is multiplied by its own power,
 * r^W down to r. Short messages and the last few blocks go through scalar.h. */
#include "pclmul/widest.h"
#include "scalar.h"

typedef vec64 limb;
INLINE limb multiply_limbs(limb a, limb b) { return (limb)MM(mul_epu32)((vec)a, (vec)b); }
#include "poly1305_limbs.h"

enum { WAYS = VECTOR_BITS / 64, GROUP_BYTES = 16 * WAYS };
/* Below these the scalar code is faster: with the powers at hand, and when they must be made. */
enum { FEWEST_BLOCKS = WAYS == 2 ? 12 : 8, FEWEST_BYTES_FOR_POWERS = 384 };

struct key {
    multiplier one_group, two_groups, closing;
    struct scalar_key scalar;
    int has_powers;
};

/* Unpacking two vectors puts block i in word 2 i, and block LANES + i in word 2 i + 1. */
INLINE int block_in_word(int word) { return word / 2 + word % 2 * LANES; }

INLINE multiplier in_every_word(const u64 power[3]) {
    return multiplier_of(split((limb){0} + power[0], (limb){0} + power[1], (limb){0} + power[2]));
}

void poly1305_setup(poly1305_state *state, const u8 *bytes, size_t longest) {
    struct key *key = STATE_AS(struct key, state);
    struct scalar_key *scalar = &key->scalar;
    load_clamped(scalar->r, bytes);
    scalar->r1_folded = scalar->r[1] + (scalar->r[1] >> 2);
    scalar->s[0] = load64_le(bytes + 16), scalar->s[1] = load64_le(bytes + 24);
    key->has_powers = longest >= FEWEST_BYTES_FOR_POWERS;
    if (!key->has_powers) return;

    u64 powers[2 * WAYS + 1][3], h[3] = {scalar->r[0], scalar->r[1], 0};
    for (int i = 1; i <= 2 * WAYS; i++) {
        if (i > 1) absorb_block(h, 0, 0, 0, scalar);
        powers[i][0] = h[0], powers[i][1] = h[1], powers[i][2] = h[2];
    }
    limb words[3] = {0};
    UNROLLED
    for (int i = 0; i < 3 * WAYS; i++)
        words[i / WAYS][i % WAYS] = powers[WAYS - block_in_word(i % WAYS)][i / WAYS];
    key->closing = multiplier_of(split(words[0], words[1], words[2]));
    key->one_group = in_every_word(powers[WAYS]);
    key->two_groups = in_every_word(powers[2 * WAYS]);
}

INLINE limbs load_group(const u8 *in) {
    vec a = load_vector(in), b = load_vector(in + VECTOR_BYTES);
    return split((limb)MM(unpacklo_epi64)(a, b), (limb)MM(unpackhi_epi64)(a, b), (limb){0} + 1);
}

/* Row by row, from the limb that the carry chain finishes first. Pinning keeps the sums in
 * registers, where the compiler would make all the products first. */
INLINE limbs multiply_add(limbs sum, limbs a, const multiplier *m) {
    static const int order[] = {2, 0, 1, 3, 4};
    UNROLLED
    for (int step = 0; step < 5; step++) {
        __asm__("" : "+r"(m));
        sum = add_row(sum, a, order[step], m);
        UNROLLED
        for (int i = 0; i < 5; i++) PIN(sum.at[i]);
    }
    return sum;
}

NOT_INLINE void absorb_groups(u64 h[3], const u8 *in, size_t groups, const struct key *key) {
    limbs sum = add_limbs(load_group(in), split((limb){h[0]}, (limb){h[1]}, (limb){h[2]}));
    for (in += GROUP_BYTES; groups > 2; groups -= 2, in += 2 * GROUP_BYTES) {
        limbs later = multiply_add(load_group(in + GROUP_BYTES), load_group(in), &key->one_group);
        sum = carry(multiply_add(later, sum, &key->two_groups));
    }
    if (groups == 2) sum = carry(multiply_add(load_group(in), sum, &key->one_group));
    sum = carry(multiply_add((limbs){0}, sum, &key->closing));

    u64 total[5] = {0};
    UNROLLED
    for (int i = 0; i < 5; i++) total[i] = sum_of_words(sum.at[i]);
    /* Up to 8 limbs were added, so fold the top again to leave h below 5 * 2^128. */
    total[0] += 5 * (total[4] >> LIMB_BITS);
    total[4] &= LIMB_MASK;
    join_limbs(h, total);
}

INLINE void absorb(u64 h[3], const u8 *in, size_t blocks, const struct key *key) {
    if (blocks >= FEWEST_BLOCKS && key->has_powers) {
        u64 in_memory[3] = {h[0], h[1], h[2]};
        absorb_groups(in_memory, in, blocks / WAYS, key);
        h[0] = in_memory[0], h[1] = in_memory[1], h[2] = in_memory[2];
        in += blocks / WAYS * GROUP_BYTES;
        blocks %= WAYS;
    }
    for (; blocks; blocks--, in += 16)
        absorb_block(h, load64_le(in), load64_le(in + 8), 1, &key->scalar);
}

INLINE void finish(u8 *out, hash_sum sum, const u8 *in, size_t length, const struct key *key) {
    absorb(sum.word, in, length / 16, key);
    if (length % 16) {
        __m128i last = load_partial_lane(in + length / 16 * 16, length % 16);
        u64 low = _mm_cvtsi128_si64(last), high = _mm_extract_epi64(last, 1);
        u64 marker = (u64)1 << 8 * (length % 8);
        absorb_block(sum.word, low | (length & 8 ? 0 : marker), high | (length & 8 ? marker : 0), 0,
                     &key->scalar);
    }
    store_tag(out, sum.word, key->scalar.s);
}

void poly1305_absorb(hash_sum *sum, const u8 *in, size_t blocks, const poly1305_state *state) {
    hash_sum copy = *sum;
    absorb(copy.word, in, blocks, STATE_AS(const struct key, state));
    *sum = copy;
}

void poly1305_finish(u8 *out, const hash_sum *sum, const u8 *in, size_t length,
                     const poly1305_state *state) {
    finish(out, *sum, in, length, STATE_AS(const struct key, state));
}

void poly1305_hash(u8 *out, const u8 *in, size_t length, const poly1305_state *state) {
    finish(out, (hash_sum){0}, in, length, STATE_AS(const struct key, state));
}
