/* AES-CTR, with AES instructions or bitsliced.
 *
 * The modes' counters are secret, so no carry may branch. Write the counter as B + r, with B a
 * multiple of 8 and r < 8. Block i of every batch takes its high part from B if r + i < 8 and else
 * from B + 8, and its low bits are r + i mod 8. One mask for each block does both. */
#include "stream_blocks.h"

enum { BATCH_BLOCKS = 8, BATCH_BYTES = 16 * BATCH_BLOCKS };

#ifdef CPB_LEVEL_CRYPTO
#include "aes.h"

enum { FEW_BLOCKS = 4 };

struct batch_keys {
    lane round_key[ROUNDS + 1];
};

INLINE void prepare_keys(struct batch_keys *out, const lane *keys) {
    UNROLLED
    for (int round = 0; round <= ROUNDS; round++) out->round_key[round] = keys[round];
}

INLINE void encrypt_few(vec *x, int count, const lane *keys) {
    UNROLLED
    for (int round = 0; round <= ROUNDS; round++) {
        UNROLLED
        for (int i = 0; i < count; i++) x[i] = aes_step(x[i], keys[round], round, 0);
    }
}

INLINE void encrypt_batch(vec *x, const struct batch_keys *keys) {
    encrypt_few(x, BATCH_BLOCKS, keys->round_key);
}
#else
#include "simd/aes/sliced.h"

enum { FEW_BLOCKS = 2 };

/* The sliced keys would not fit an aes_state, and cost a tenth of one batch. */
struct batch_keys {
    lane sliced[ROUNDS + 1][8];
};

INLINE void prepare_keys(struct batch_keys *out, const lane *keys) {
    slice_keys(out->sliced, keys);
}

INLINE void encrypt_few(vec *x, int count, const lane *keys) {
    for (int i = 0; i < count; i++) x[i] = permute_block(x[i], keys, 0);
}

INLINE void encrypt_batch(vec *x, const struct batch_keys *keys) {
    permute_sliced(x, keys->sliced, 0);
}
#endif

struct schedule {
    lane round_key[ROUNDS + 1];
};

void aes_setup(aes_state *state, const u8 *key) {
    expand_key(STATE_AS(struct schedule, state)->round_key, key);
}

void aes_encrypt_block(u8 out[16], const u8 in[16], const aes_state *state) {
    vec x = load_vector(in);
    encrypt_few(&x, 1, STATE_AS(const struct schedule, state)->round_key);
    store_vector(out, x);
}

struct counter {
    u64 high, low;    /* B */
    int8x16_t offset; /* r - 8, in every byte */
};

/* r + i - 8 in two's complement: its sign fills the mask, and it is itself the last byte. */
INLINE vec mask_of(const struct counter *counter, int i) {
    int8x16_t offset = counter->offset + (int8_t)i;
    return (vec)vbslq_s8((uint8x16_t)lane_of(0xffull << 56, 0), offset, offset >> 7);
}

INLINE void next_counters(vec *x, int count, struct counter *counter) {
    lane old = reversed(lane_of(counter->high, counter->low));
    counter->low += BATCH_BLOCKS;
    counter->high += counter->low == 0;
    lane next = reversed(lane_of(counter->high, counter->low));
    old |= lane_of((u64)(BATCH_BLOCKS - 1) << 56, 0);
    UNROLLED
    for (int i = 0; i < count; i++) x[i] = next ^ ((next ^ old) & mask_of(counter, i));
}

NOT_INLINE void xor_batches(u8 *out, const u8 *in, size_t length, struct counter *position,
                            const lane *round_keys) {
    struct batch_keys keys;
    struct counter counter = *position;
    prepare_keys(&keys, round_keys);
    for (size_t at = 0; at < length; at += BATCH_BYTES) {
        vec x[BATCH_BLOCKS];
        next_counters(x, BATCH_BLOCKS, &counter);
        encrypt_batch(x, &keys);
        if (length - at < BATCH_BYTES) {
            vec last[BATCH_BLOCKS];
            UNROLLED
            for (int i = 0; i < BATCH_BLOCKS; i++) last[i] = x[i];
            return apply_keystream(out + at, advanced(in, at), (const u8 *)last, length - at);
        }
        if (in) {
            UNROLLED
            for (int i = 0; i < BATCH_BLOCKS; i++) x[i] ^= load_vector(in + at + 16 * i);
        }
        UNROLLED
        for (int i = 0; i < BATCH_BLOCKS; i++) store_vector(out + at + 16 * i, x[i]);
    }
    *position = counter;
}

INLINE void xor_few(u8 *out, const u8 *in, size_t length, int count, struct counter *counter,
                    const lane *keys) {
    vec x[FEW_BLOCKS];
    next_counters(x, count, counter);
    encrypt_few(x, count, keys);
    apply_keystream(out, in, (const u8 *)x, length);
}

void aes_ctr_xor(u8 *out, const u8 *in, size_t length, const u8 first[16], const aes_state *state) {
    const lane *keys = STATE_AS(const struct schedule, state)->round_key;
    u64 low = load64_be(first + 8);
    struct counter counter = {load64_be(first), low & -(u64)BATCH_BLOCKS,
                              vdupq_n_s8((int)(low % BATCH_BLOCKS) - BATCH_BLOCKS)};
    size_t rest = length % BATCH_BYTES <= 16 * FEW_BLOCKS ? length % BATCH_BYTES : 0;
    if (length > rest) xor_batches(out, in, length - rest, &counter, keys);
    out += length - rest, in = advanced(in, length - rest);
    if (FEW_BLOCKS > 2 && rest > 32)
        xor_few(out, in, rest, FEW_BLOCKS, &counter, keys);
    else if (rest > 16)
        xor_few(out, in, rest, 2, &counter, keys);
    else if (rest)
        xor_few(out, in, rest, 1, &counter, keys);
}
