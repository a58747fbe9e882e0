/* AES's key schedule, given ROUNDS and substitute_and_add(word in every column, constant). */
#pragma once

enum { KEY_BLOCKS = CPB_KEY_BITS / 128 };

INLINE void expand_key(lane w[ROUNDS + 1], const u8 *key) {
    u32 constant = 1;
    for (int i = 0; i < KEY_BLOCKS; i++) w[i] = load_lane(key + 16 * i);
    UNROLLED
    for (int i = KEY_BLOCKS; i <= ROUNDS; i++) {
        int rotates = i % KEY_BLOCKS == 0;
        lane last =
            shuffle_lane(w[i - 1], (lane)((lane32){0} + (rotates ? 0x0c0f0e0du : 0x0f0e0d0cu)));
        lane sums = w[i - KEY_BLOCKS] ^ (lane)((lane64)w[i - KEY_BLOCKS] << 32);
        sums ^= shuffle_lane(sums, lane_of(0x0706050407060504, -1));
        PIN(sums);
        w[i] = sums ^ substitute_and_add(last, (lane)((lane32){0} + (rotates ? constant : 0)));
        if (rotates) constant = constant << 1 ^ (constant >> 7) * 0x11b;
    }
}
