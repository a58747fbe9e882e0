/* AES with AES-NI, or with VAES on two blocks a vector.
 *
 * The modes' counters are secret, so no carry may branch. Write the counter as B + r, with B a
 * multiple of the n blocks in a batch and r < n. Block i of every batch then takes its high part
 * from B if r + i < n and else from B + n, and its low bits are r + i mod n. One mask for each
 * vector, made once a call, does both:  block = (B + n) ^ (((B + n) ^ B ^ (n - 1)) & mask). */
#include "instructions.h"
#include "stream_blocks.h"

enum { VECTORS = 8, BATCH_BLOCKS = VECTORS * LANES, BATCH_BYTES = 16 * BATCH_BLOCKS };

struct schedule {
    __m128i round_key[ROUNDS + 1];
};

void aes_setup(aes_state *state, const u8 *key) {
    expand_key(STATE_AS(struct schedule, state)->round_key, key);
}

void aes_encrypt_block(u8 out[16], const u8 in[16], const aes_state *state) {
    const __m128i *keys = STATE_AS(const struct schedule, state)->round_key;
    __m128i block = load_lane(in) ^ keys[0];
    UNROLLED
    for (int round = 1; round < ROUNDS; round++) block = _mm_aesenc_si128(block, keys[round]);
    store_lane(out, _mm_aesenclast_si128(block, keys[ROUNDS]));
}

struct counter {
    u64 high, low; /* B */
    __m128i block; /* B, big-endian */
    vec offset;    /* r - n + the lane's number, in every 16 bits */
};

/* r + i - n in two's complement: its sign fills the mask, and its low byte is the last. */
INLINE vec mask_of(const struct counter *counter, int vector) {
    vec offset = MM(add_epi16)(counter->offset, MM(set1_epi16)(vector * LANES));
    return MM(shuffle_epi8)(offset,
                            every_lane(_mm_set_epi64x(0x0001010101010101, 0x0101010101010101)));
}

/* Vector i of a batch, with round key 0 added, is whitened ^ (change & mask i). */
struct batch {
    vec whitened, change;
};

INLINE struct batch next_batch(struct counter *counter, const __m128i *keys) {
    counter->low += BATCH_BLOCKS;
    counter->high += counter->low == 0;
    __m128i next = reversed(_mm_set_epi64x(counter->high, counter->low)), last = counter->block;
    __m128i low_bits = _mm_set_epi64x((u64)(BATCH_BLOCKS - 1) << 56, 0);
    counter->block = next;
    return (struct batch){every_lane(next ^ keys[0]), every_lane(next ^ last ^ low_bits)};
}

INLINE void one_round(vec x[VECTORS], int vectors, __m128i round_key) {
    vec key = every_lane(round_key);
    UNROLLED
    for (int i = 0; i < vectors; i++) {
        x[i] = AES(enc)(x[i], key);
        PIN(x[i]);
    }
}

INLINE void finish_vector(u8 *out, const u8 *in, size_t at, vec x, const __m128i *keys) {
    vec key = every_lane(keys[ROUNDS]);
    if (in) key ^= load_vector(in + at);
    store_vector(out + at, AES(enclast)(x, key));
}

/* The counter moves on between the rounds, so that the AES units never wait for it. The batch
 * after the last is returned, for the tail. */
INLINE struct batch xor_batches(u8 *out, const u8 *in, size_t length, struct batch batch,
                                struct counter *counter, const __m128i *keys) {
    vec stored[VECTORS], *masks = stored, x[VECTORS];
    UNROLLED
    for (int i = 0; i < VECTORS; i++) {
        masks[i] = mask_of(counter, i);
        x[i] = batch.whitened ^ (batch.change & masks[i]);
    }
    for (size_t at = 0; at < length; at += BATCH_BYTES) {
        __asm__("" : "+r"(masks), "+r"(keys) : : "memory"); /* operands from memory, not spills */
        UNROLLED
        for (int round = 1; round < ROUNDS; round++) {
            one_round(x, VECTORS, keys[round]);
            if (round != 3) continue;
            batch = next_batch(counter, keys);
            PIN(batch.whitened);
            PIN(batch.change);
        }
        UNROLLED
        for (int i = 0; i < VECTORS; i++) {
            finish_vector(out, in, at + i * VECTOR_BYTES, x[i], keys);
            x[i] = batch.whitened ^ (batch.change & masks[i]);
        }
    }
    return batch;
}

INLINE void xor_tail(u8 *out, const u8 *in, size_t length, int vectors, struct batch batch,
                     const struct counter *counter, const __m128i *keys) {
    vec x[VECTORS];
    UNROLLED
    for (int i = 0; i < vectors; i++) x[i] = batch.whitened ^ (batch.change & mask_of(counter, i));
    UNROLLED
    for (int round = 1; round < ROUNDS; round++) one_round(x, vectors, keys[round]);
    UNROLLED
    for (int i = 0; i < vectors; i++) {
        size_t at = i * VECTOR_BYTES;
        if (length - at < VECTOR_BYTES) {
            vec last = AES(enclast)(x[i], every_lane(keys[ROUNDS]));
            return apply_keystream(out + at, advanced(in, at), (const u8 *)&last, length - at);
        }
        finish_vector(out, in, at, x[i], keys);
    }
}

void aes_ctr_xor(u8 *out, const u8 *in, size_t length, const u8 first[16], const aes_state *state) {
    const __m128i *keys = STATE_AS(const struct schedule, state)->round_key;
    u64 low = load64_be(first + 8);
    struct counter counter = {.high = load64_be(first), .low = low & -(u64)BATCH_BLOCKS};
    counter.block = reversed(_mm_set_epi64x(counter.high, counter.low));
    counter.offset = MM(set1_epi16)(low % BATCH_BLOCKS - BATCH_BLOCKS);
    if (LANES == 2)
        counter.offset = MM(sub_epi16)(counter.offset, ~only_first_lane(_mm_set1_epi8(-1)));

    size_t whole = length / BATCH_BYTES * BATCH_BYTES;
    struct batch batch = next_batch(&counter, keys);
    if (whole && in) batch = xor_batches(out, in, whole, batch, &counter, keys);
    if (whole && !in) batch = xor_batches(out, NULL, whole, batch, &counter, keys);
    out += whole, in = advanced(in, whole), length -= whole;
    if (length > 6 * VECTOR_BYTES)
        xor_tail(out, in, length, 8, batch, &counter, keys);
    else if (length > 4 * VECTOR_BYTES)
        xor_tail(out, in, length, 6, batch, &counter, keys);
    else if (length > 2 * VECTOR_BYTES)
        xor_tail(out, in, length, 4, batch, &counter, keys);
    else if (length > VECTOR_BYTES)
        xor_tail(out, in, length, 2, batch, &counter, keys);
    else if (length)
        xor_tail(out, in, length, 1, batch, &counter, keys);
}
