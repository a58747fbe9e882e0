/* AES's key schedule, given ROUNDS and substitute_and_add(word in every column, constant). */
#pragma once

enum { KEY_BLOCKS = CPB_KEY_BITS / 128 };

INLINE void expand_key(__m128i w[ROUNDS + 1], const u8 *key) {
    int constant = 1;
    for (int i = 0; i < KEY_BLOCKS; i++) w[i] = load_lane(key + 16 * i);
    UNROLLED
    for (int i = KEY_BLOCKS; i <= ROUNDS; i++) {
        int rotates = i % KEY_BLOCKS == 0;
        __m128i last =
            _mm_shuffle_epi8(w[i - 1], _mm_set1_epi32(rotates ? 0x0c0f0e0d : 0x0f0e0d0c));
        __m128i sums = w[i - KEY_BLOCKS] ^ _mm_slli_epi64(w[i - KEY_BLOCKS], 32);
        sums ^= _mm_shuffle_epi8(sums, _mm_set_epi64x(0x0706050407060504, -1));
        PIN(sums);
        w[i] = sums ^ substitute_and_add(last, _mm_set1_epi32(rotates ? constant : 0));
        if (rotates) constant = constant << 1 ^ (constant >> 7) * 0x11b;
    }
}
