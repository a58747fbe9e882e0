/* One block of Poly1305 in the CPU's own words, of 64 or 32 bits. Clamping clears the top four bits
 * of each word of r, and the low two of all but the first, so 2^128 r_i is 5 r_i / 4 modulo p. The
 * top word of h is at most 4 on entry and on exit. */
#pragma once

#include "poly1305_words.h"

#ifdef __SIZEOF_INT128__
typedef u64 word;
typedef unsigned __int128 wide;
#else
typedef u32 word;
typedef u64 wide;
#endif
enum { WORD_BITS = 8 * sizeof(word), WORDS = 128 / WORD_BITS };

INLINE word word_at(const u64 *number, int i) {
    return number[i * WORD_BITS / 64] >> i * WORD_BITS % 64;
}

/* h = (h + low + 2^64 high + 2^128 marker) r */
INLINE void absorb_block(u64 h[3], u64 low, u64 high, u64 marker, const struct scalar_key *key) {
    word a[WORDS + 1], d[WORDS];
    wide sum = 0;
    UNROLLED
    for (int i = 0; i <= WORDS; i++) {
        sum = (sum >> WORD_BITS) + word_at(h, i) + word_at((const u64[]){low, high, marker}, i);
        a[i] = sum;
    }
    sum = 0;
    UNROLLED
    for (int j = 0; j < WORDS; j++) {
        wide column = 0;
        UNROLLED
        for (int i = 0; i <= WORDS; i++) {
            if (i == WORDS && j == 0) continue; /* it goes into `top` */
            word r = word_at(key->r, (WORDS + j - i) % WORDS);
            word factor = i <= j ? r : WORDS == 2 ? key->r1_folded : r + (r >> 2);
            column += i < WORDS ? (wide)a[i] * factor : (word)(a[i] * factor);
        }
        d[j] = sum = column + (sum >> WORD_BITS);
    }
    /* What lies past 2^130 comes back times 5. */
    word top = (word)(sum >> WORD_BITS) + a[WORDS] * word_at(key->r, 0);
    sum = (word)((top & ~(word)3) + (top >> 2));
    UNROLLED
    for (int i = 0; i < WORDS; i++) {
        d[i] = sum += d[i];
        sum >>= WORD_BITS;
    }
    memcpy(h, d, sizeof d);
    h[2] = (top & 3) + (word)sum;
}
