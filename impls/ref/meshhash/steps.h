/* The steps of MeshHash, on pipes that may be in the context or in a kernel's registers. */
#pragma once

#include "design.h"
#include "meshhash.h"

#if defined(CPB_UNROLLED) && CPB_PIPES <= 40
#define EACH_PIPE UNROLLED
#else
#define EACH_PIPE NOT_UNROLLED
#endif

enum { BLOCK_BYTES = PIPES * WORD_BITS / 8 };

struct meshhash {
    u64 x[PIPES];
    u64 feedback[2 * CPB_FEEDBACK]
                [PIPES]; /* MeshHash2: the block's own words, and the last one's */
    u64 block, message_bits;
    u64 pending; /* the first `pending_bits` of the next word */
    const u8 *key;
    meshhash_observer *observer;
    uint16_t key_words, key_start; /* key_start is the block number modulo key_words */
    uint16_t round, pending_bits;
};

/* Does whole blocks, from `in` or else to `out`, and returns how many. It may decline with 0. */
size_t meshhash_blocks(struct meshhash *h, const u8 *in, u8 *out, size_t blocks);

INLINE u64 word_at(const u8 *in, size_t index) {
    if (WORD_BITS == 64) return load64_be(in + 8 * index);
    u64 bits = 0;
    size_t end = (index + 1) * WORD_BITS;
    for (size_t at = index * WORD_BITS / 8; 8 * at < end; at++) bits = bits << 8 | in[at];
    return bits >> -end % 8 & WORD_MASK;
}

/* A round on pipes `first` and later, the last of which adds `wrapped`. */
INLINE void round_from(u64 x[PIPES], int first, u64 wrapped, u64 data) {
    EACH_PIPE
    for (int i = first; i < PIPES; i++)
        x[i] = (mixed(x[i], i, data) + (i + 1 < PIPES ? x[i + 1] : wrapped)) & WORD_MASK;
}

INLINE void mesh_round(u64 x[PIPES], u64 data) { round_from(x, 0, x[0], data); }

INLINE void stir(u64 x[PIPES], u64 word) {
    EACH_PIPE
    for (int i = 0; i < PIPES; i++) x[i] = sbox(x[i] ^ pipe_constant(i) ^ word);
}

INLINE u8 output_byte(const u64 x[PIPES]) {
    u64 sum = 0;
    EACH_PIPE
    for (int i = 0; i < PIPES; i += 2) sum ^= x[i];
    return sum;
}

INLINE void mix_block_number(u64 x[PIPES], u64 block) {
    EACH_PIPE
    for (int i = 0; i < PIPES; i++) x[i] = sbox(x[i] ^ limb(block, i % 4));
}

INLINE void mix_key(u64 x[PIPES], struct meshhash *h) {
    unsigned words = h->key_words, at = h->key_start;
    for (unsigned done = 0; done < words; done += PIPES) {
        EACH_PIPE
        for (int i = 0; i < PIPES; i++, at = at + 1 < words ? at + 1 : 0)
            x[i] = sbox(x[i] ^ word_at(h->key, at));
    }
    stir(x, words & WORD_MASK);
    if ((h->key_start += CPB_COUNTER) == words) h->key_start = 0;
}

INLINE void end_block(u64 x[PIPES], struct meshhash *h) {
    mix_block_number(x, h->block);
    if (h->key_words) mix_key(x, h);
#if CPB_FEEDBACK
    EACH_PIPE
    for (int i = 0; i < PIPES; i++) {
        x[i] = sbox(sbox(x[i] ^ h->feedback[1][i]) ^ h->feedback[0][i]);
        h->feedback[1][i] = h->feedback[0][i];
    }
#endif
    h->block += CPB_COUNTER;
}

INLINE void keep_feedback(struct meshhash *h, int round, const u64 x[PIPES]) {
#if CPB_FEEDBACK
    if (round >= PIPES) __builtin_unreachable(); /* gcc cannot see it for one pipe */
    h->feedback[0][round] = x[round];
#else
    (void)h, (void)round, (void)x;
#endif
}
