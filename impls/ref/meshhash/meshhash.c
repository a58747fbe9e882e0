/* Bits into words, padding and output. Whole blocks are offered to the kernel first. */
#include "steps.h"

size_t meshhash_bytes(void) { return sizeof(struct meshhash); }
u64 *meshhash_pipes(struct meshhash *h) { return h->x; }

void meshhash_sbox(u64 *words, size_t count) {
    for (size_t i = 0; i < count; i++) words[i] = sbox(words[i] & WORD_MASK);
}

static void show(const struct meshhash *h, enum meshhash_step step) {
    if (h->observer) h->observer(step, h->x);
}

static u8 one_round(struct meshhash *h, u64 data, enum meshhash_step step) {
    mesh_round(h->x, data);
    keep_feedback(h, h->round, h->x);
    show(h, step);
    u8 byte = step == MESHHASH_OUTPUT_ROUND ? output_byte(h->x) : 0;
    if (++h->round == PIPES) {
        h->round = 0;
        end_block(h->x, h);
        show(h, MESHHASH_BLOCK_END);
    }
    return byte;
}

static size_t offer_blocks(struct meshhash *h, const u8 *in, u8 *out, size_t blocks) {
    int is_plain = WORD_BITS % 8 == 0 && !h->round && !h->observer;
    return blocks && is_plain ? meshhash_blocks(h, in, out, blocks) : 0;
}

/* The top `count` bits of a byte. */
static void absorb_bits(struct meshhash *h, unsigned byte, unsigned count) {
    while (count) {
        unsigned taken = smaller(count, WORD_BITS - h->pending_bits);
        h->pending = h->pending << taken | byte >> (8 - taken);
        byte = byte << taken & 0xff, count -= taken;
        if ((h->pending_bits += taken) < WORD_BITS) continue;
        one_round(h, h->pending, MESHHASH_ROUND);
        h->pending = h->pending_bits = 0;
    }
}

static void absorb(struct meshhash *h, const u8 *in, u64 bits) {
    for (size_t left = bits / 8, done; left; left -= done, in += done) {
        if (WORD_BITS % 8 || h->pending_bits || left < WORD_BITS / 8) {
            absorb_bits(h, *in, 8);
            done = 1;
        } else if (!(done = BLOCK_BYTES * offer_blocks(h, in, NULL, left / BLOCK_BYTES))) {
            one_round(h, word_at(in, 0), MESHHASH_ROUND);
            done = WORD_BITS / 8;
        }
    }
    if (bits % 8) absorb_bits(h, *in, bits % 8);
}

void meshhash_init(struct meshhash *h, const u8 *key, size_t key_words,
                   meshhash_observer *observer) {
    *h = (struct meshhash){.key = key, .key_words = key_words, .observer = observer};
    if (key_words) absorb(h, key, key_words * WORD_BITS);
}

void meshhash_update(struct meshhash *h, const u8 *in, u64 bits) {
    h->message_bits += bits;
    absorb(h, in, bits);
}

void meshhash_final(struct meshhash *h, unsigned digest_bits) {
    if (h->pending_bits) one_round(h, h->pending << (WORD_BITS - h->pending_bits), MESHHASH_ROUND);
    while (h->round) one_round(h, 0, MESHHASH_ROUND);
    for (int i = 0; i < CPB_FEEDBACK * PIPES; i++) one_round(h, 0, MESHHASH_ROUND);
    for (int i = 0; i < 5; i++) {
        stir(h->x, i < 4 ? limb(h->message_bits, i) : digest_bits & WORD_MASK);
        show(h, MESHHASH_STIR);
    }
}

void meshhash_output(struct meshhash *h, u8 *out, size_t length) {
    for (size_t done; length; length -= done, out += done) {
        if ((done = PIPES * offer_blocks(h, NULL, out, length / PIPES))) continue;
        *out = one_round(h, 0, MESHHASH_OUTPUT_ROUND);
        done = 1;
    }
}
