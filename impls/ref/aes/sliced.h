/* AES with no table and no secret branch, on four blocks at once. The state is 8 bit planes; in
 * each, the byte in row r and column c of block b is at bit 16 r + 4 c + b. */
#pragma once

#include "common.h"

typedef u64 plane;

/* Row r turns by r columns: the odd rows by one, or by three to undo, then rows 2 and 3 by two. */
INLINE plane shift_rows(plane p, int undo) {
    u64 odd_rows = 0xffff0000ffff0000, low_part = undo ? 0x000f0000000f0000 : 0x0fff00000fff0000;
    int places = undo ? 12 : 4;
    p = (p & ~odd_rows) | (p >> places & low_part) | (p << (16 - places) & odd_rows & ~low_part);
    return (p & 0xffffffff) | (p >> 8 & 0x00ff00ff00000000) | (p << 8 & 0xff00ff0000000000);
}

INLINE plane rows_on(plane p, int rows) { return p >> 16 * rows | p << (64 - 16 * rows); }

INLINE plane round_key(const void *keys, int round, int i) {
    return ((const plane *)keys)[8 * round + i];
}

#include "aes_planes.h"

enum { KEY_WORDS = CPB_KEY_BITS / 32, BLOCKS = 4, BLOCK_BYTES = 16, BATCH_BYTES = 16 * BLOCKS };

struct schedule {
    plane round_key[ROUNDS + 1][8];
};

/* Where byte `index` of the four blocks must lie in the eight words, before they are transposed. */
INLINE int place_of(int index) {
    int bit = 16 * (index % 4) + 4 * (index / 4 % 4) + index / 16;
    return 8 * (bit % 8) + bit / 8;
}

static void slice(plane x[8], const u8 bytes[64]) {
    u8 placed[64];
    UNROLLED
    for (int i = 0; i < 64; i++) placed[place_of(i)] = bytes[i];
    for (int i = 0; i < 8; i++) x[i] = load64_le(placed + 8 * i);
    transpose(x);
}

static void unslice(u8 bytes[64], plane x[8]) {
    u8 placed[64];
    transpose(x);
    for (int i = 0; i < 8; i++) store64_le(placed + 8 * i, x[i]);
    UNROLLED
    for (int i = 0; i < 64; i++) bytes[i] = placed[place_of(i)];
}

INLINE void permute_batch(u8 blocks[BATCH_BYTES], const struct schedule *schedule, int undo) {
    plane x[8];
    slice(x, blocks);
    run_rounds(x, schedule->round_key, undo);
    unslice(blocks, x);
}

static u32 sub_word(u32 word) {
    plane x[8];
    for (int i = 0; i < 8; i++) x[i] = word >> i;
    substitute(x, 0);
    word = 0;
    for (int i = 0; i < 8; i++) word |= (u32)(x[i] & 0x01010101) << i;
    return word;
}

static void expand_key(struct schedule *schedule, const u8 *key) {
    u32 w[4 * (ROUNDS + 1)], constant = 1;
    for (int i = 0; i < KEY_WORDS; i++) w[i] = load32_le(key + 4 * i);
    for (int i = KEY_WORDS; i < 4 * (ROUNDS + 1); i++) {
        u32 last = w[i - 1];
        if (i % KEY_WORDS == 0) {
            last = sub_word(rotate_left32(last, 24)) ^ constant;
            constant = constant << 1 ^ (constant >> 7) * 0x11b;
        } else if (i % 4 == 0) {
            last = sub_word(last);
        }
        w[i] = w[i - KEY_WORDS] ^ last;
    }
    for (int round = 0; round <= ROUNDS; round++) {
        u8 copies[64];
        for (int i = 0; i < 4 * BLOCKS; i++) store32_le(copies + 4 * i, w[4 * round + i % 4]);
        slice(schedule->round_key[round], copies);
    }
}
