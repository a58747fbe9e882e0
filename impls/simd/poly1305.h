/* Poly1305 from a backend's absorb_block for one block, and its sum_groups for groups of WAYS. That
 * takes the `struct powers` which spread_powers makes from r to r^MOST_POWER, and pays from
 * FEWEST_BLOCKS on; making the powers pays from FEWEST_BYTES_FOR_POWERS. */
#pragma once

struct key {
    struct powers powers;
    struct scalar_key scalar;
    int has_powers;
};

void poly1305_setup(poly1305_state *state, const u8 *bytes, size_t longest) {
    struct key *key = STATE_AS(struct key, state);
    struct scalar_key *scalar = &key->scalar;
    load_clamped(scalar->r, bytes);
    scalar->r1_folded = scalar->r[1] + (scalar->r[1] >> 2);
    scalar->s[0] = load64_le(bytes + 16), scalar->s[1] = load64_le(bytes + 24);
    key->has_powers = longest >= FEWEST_BYTES_FOR_POWERS;
    if (!key->has_powers) return;

    u64 powers[MOST_POWER + 1][3], h[3] = {scalar->r[0], scalar->r[1], 0};
    for (int i = 1; i <= MOST_POWER; i++) {
        if (i > 1) absorb_block(h, 0, 0, 0, scalar);
        powers[i][0] = h[0], powers[i][1] = h[1], powers[i][2] = h[2];
    }
    spread_powers(&key->powers, powers);
}

NOT_INLINE void absorb_groups(u64 h[3], const u8 *in, size_t groups, const struct key *key) {
    u64 total[5];
    sum_groups(total, h, in, groups, &key->powers);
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
        in += blocks / WAYS * WAYS * 16;
        blocks %= WAYS;
    }
    for (; blocks; blocks--, in += 16)
        absorb_block(h, load64_le(in), load64_le(in + 8), 1, &key->scalar);
}

INLINE void finish(u8 *out, hash_sum sum, const u8 *in, size_t length, const struct key *key) {
    absorb(sum.word, in, length / 16, key);
    if (length % 16) {
        lane last = load_partial_lane(in + length / 16 * 16, length % 16);
        u64 low = last[0], high = last[1];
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
