/* AES with no table and no secret branch, on four blocks at once. The state is 8 bit planes; in
 * each, the byte in row r and column c of block b is at bit 16 r + 4 c + b. */
#include "stream_blocks.h"

typedef u64 plane;
#include "aes_sbox.h"

enum { KEY_WORDS = CPB_KEY_BITS / 32, ROUNDS = KEY_WORDS + 6, BLOCKS = 4 };

struct schedule {
    plane round_key[ROUNDS + 1][8];
};

/* Swaps the number of a word with the number of a bit in a byte. It is its own inverse. */
INLINE void transpose(plane x[8]) {
    static const u64 masks[] = {0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f};
    UNROLLED
    for (int step = 0; step < 3; step++) {
        UNROLLED
        for (int i = 0, distance = 1 << step; i < 8; i++) {
            if (i & distance) continue;
            u64 moved = (x[i] >> distance ^ x[i + distance]) & masks[step];
            x[i] ^= moved << distance;
            x[i + distance] ^= moved;
        }
    }
}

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

NOT_INLINE void sub_bytes(plane x[8]) { substitute(x); }

/* Row r turns by r columns: the odd rows by one, then rows 2 and 3 by two. */
INLINE void shift_rows(plane x[8]) {
    for (int i = 0; i < 8; i++) {
        u64 p = x[i];
        p = (p & 0x0000ffff0000ffff) | (p >> 4 & 0x0fff00000fff0000) |
            (p << 12 & 0xf0000000f0000000);
        x[i] = (p & 0xffffffff) | (p >> 8 & 0x00ff00ff00000000) | (p << 8 & 0xff00ff0000000000);
    }
}

INLINE plane rows_on(plane p, int rows) { return p >> 16 * rows | p << (64 - 16 * rows); }

/* s_r becomes 2 (s_r + s_(r+1)) + s_(r+1) + (s_(r+2) + s_(r+3)). */
INLINE void mix_columns(plane x[8]) {
    plane pair[8], doubled[8];
    for (int i = 0; i < 8; i++) pair[i] = x[i] ^ rows_on(x[i], 1);
    linear_map(doubled, 8, pair, 8, (const u8[]){2, 4, 8, 16, 32, 64, 128, 0x1b});
    for (int i = 0; i < 8; i++) x[i] = doubled[i] ^ rows_on(x[i], 1) ^ rows_on(pair[i], 2);
}

static void encrypt_blocks(u8 blocks[64], const struct schedule *schedule) {
    plane x[8];
    slice(x, blocks);
    for (int round = 0; round <= ROUNDS; round++) {
        if (round > 0) sub_bytes(x), shift_rows(x);
        if (round > 0 && round < ROUNDS) mix_columns(x);
        for (int i = 0; i < 8; i++) x[i] ^= schedule->round_key[round][i];
    }
    unslice(blocks, x);
}

static u32 sub_word(u32 word) {
    plane x[8];
    for (int i = 0; i < 8; i++) x[i] = word >> i;
    sub_bytes(x);
    word = 0;
    for (int i = 0; i < 8; i++) word |= (u32)(x[i] & 0x01010101) << i;
    return word;
}

void aes_setup(aes_state *state, const u8 *key) {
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
        slice(STATE_AS(struct schedule, state)->round_key[round], copies);
    }
}

void aes_encrypt_block(u8 out[16], const u8 in[16], const aes_state *state) {
    aes_ctr_xor(out, NULL, 16, in, state);
}

void aes_ctr_xor(u8 *out, const u8 *in, size_t length, const u8 counter[16],
                 const aes_state *state) {
    u8 first[16], blocks[16 * BLOCKS];
    memcpy(first, counter, sizeof first);
    for (size_t at = 0; at < length; at += sizeof blocks) {
        for (int i = 0; i < BLOCKS; i++) add_to_counter(blocks + 16 * i, first, at / 16 + i);
        encrypt_blocks(blocks, STATE_AS(const struct schedule, state));
        apply_keystream(out + at, advanced(in, at), blocks, smaller(sizeof blocks, length - at));
    }
}
