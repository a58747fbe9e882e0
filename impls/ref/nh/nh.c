/* NH as Adiantum has it: 32-bit words, stride 2, and four passes with the key moved on by 16 bytes.
 * Each 16 bytes of message add (m0 + k0)(m2 + k2) + (m1 + k1)(m3 + k3) to a pass's 64-bit sum. */
#include "hash_blocks.h"

struct key {
    u32 word[NH_KEY_BYTES / 4];
};

void nh_setup(nh_state *state, const u8 *key, size_t longest) {
    (void)longest;
    for (int i = 0; i < NH_KEY_BYTES / 4; i++)
        STATE_AS(struct key, state)->word[i] = load32_le(key + 4 * i);
}

void nh_hash(u8 *out, const u8 *in, size_t length, const nh_state *state) {
    u64 sums[4] = {0};
    for (size_t at = 0; at < length; at += 16) {
        u8 padded[16] = {0};
        const u8 *unit = length - at < 16 ? memcpy(padded, in + at, length - at) : in + at;
        for (int pass = 0; pass < 4; pass++) {
            const u32 *k = STATE_AS(const struct key, state)->word + at / 4 + 4 * pass;
            for (int i = 0; i < 2; i++)
                sums[pass] += (u64)(u32)(load32_le(unit + 4 * i) + k[i]) *
                              (u32)(load32_le(unit + 4 * i + 8) + k[i + 2]);
        }
    }
    for (int pass = 0; pass < 4; pass++) store64_le(out + 8 * pass, sums[pass]);
}
