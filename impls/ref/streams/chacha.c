/* ChaCha with CPB_ROUNDS rounds, and HChaCha. */
#include "blockwise.h"

INLINE void quarter_round(u32 x[16], int a, int b, int c, int d) {
    x[a] += x[b], x[d] = rotate_left32(x[d] ^ x[a], 16);
    x[c] += x[d], x[b] = rotate_left32(x[b] ^ x[c], 12);
    x[a] += x[b], x[d] = rotate_left32(x[d] ^ x[a], 8);
    x[c] += x[d], x[b] = rotate_left32(x[b] ^ x[c], 7);
}

INLINE void permute(u32 x[16]) {
    for (int round = 0; round < CPB_ROUNDS; round += 2) {
        UNROLLED
        for (int i = 0; i < 4; i++) quarter_round(x, i, 4 + i, 8 + i, 12 + i);
        UNROLLED
        for (int i = 0; i < 4; i++)
            quarter_round(x, i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4);
    }
}

INLINE void load_state(u32 x[16], const u8 position[16], const u8 key[32]) {
    static const u8 sigma[] = "expand 32-byte k";
    for (int i = 0; i < 4; i++) {
        x[i] = load32_le(sigma + 4 * i);
        x[4 + i] = load32_le(key + 4 * i);
        x[8 + i] = load32_le(key + 16 + 4 * i);
        x[12 + i] = load32_le(position + 4 * i);
    }
}

static void chacha_block(u8 out[64], const u8 position[16], const u8 key[32]) {
    u32 input[16], x[16];
    load_state(input, position, key);
    memcpy(x, input, sizeof x);
    permute(x);
    for (int i = 0; i < 16; i++) store32_le(out + 4 * i, x[i] + input[i]);
}

void chacha_xor(u8 *out, const u8 *in, size_t length, const u8 key[32], u64 counter, u64 nonce) {
    xor_blockwise(chacha_block, 0, out, in, length, key, counter, nonce);
}

void hchacha(u8 out[32], const u8 key[32], const u8 nonce[16]) {
    u32 x[16];
    load_state(x, nonce, key);
    permute(x);
    for (int i = 0; i < 4; i++) {
        store32_le(out + 4 * i, x[i]);
        store32_le(out + 16 + 4 * i, x[12 + i]);
    }
}
