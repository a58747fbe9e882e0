/* GF(2^128) = GF(2)[x] / (x^128 + x^7 + x^2 + x + 1), or
 * GF(2^256) = GF(2)[x] / (x^256 + x^10 + x^5 + x^2 + 1), as CPB_BITS says.
 * An element is a little-endian integer whose bit i is the coefficient of x^i. */
#pragma once

#include "common.h"

enum { ELEMENT_BYTES = CPB_BITS / 8, WORDS = CPB_BITS / 64 };
enum { MODULUS_LOW_PART = CPB_BITS == 128 ? 0x87 : 0x425 };

typedef struct {
    u64 word[WORDS];
} element;

/* The first bytes of `in`, with zeros after them if there are too few. */
static inline element load_padded(const u8 *in, size_t available) {
    u8 bytes[ELEMENT_BYTES] = {0};
    memcpy(bytes, in, smaller(available, ELEMENT_BYTES));
    element a;
    for (int i = 0; i < WORDS; i++) a.word[i] = load64_le(bytes + 8 * i);
    return a;
}

static inline element load_element(const u8 *in) { return load_padded(in, ELEMENT_BYTES); }

static inline void store_element(u8 *out, element a) {
    for (int i = 0; i < WORDS; i++) store64_le(out + 8 * i, a.word[i]);
}

static inline element add(element a, element b) {
    for (int i = 0; i < WORDS; i++) a.word[i] ^= b.word[i];
    return a;
}

INLINE element times_x(element a) {
    u64 overflow = -(a.word[WORDS - 1] >> 63);
    for (int i = WORDS - 1; i > 0; i--) a.word[i] = a.word[i] << 1 | a.word[i - 1] >> 63;
    a.word[0] = a.word[0] << 1 ^ (overflow & MODULUS_LOW_PART);
    return a;
}

/* The sum of a x^i over the bits i of b, chosen by masks so that nothing branches on a secret. */
static inline element multiply(element a, element b) {
    element product = {{0}};
    for (int word = 0; word < WORDS; word++)
        for (u64 bits = b.word[word], left = 64; left; left--, bits >>= 1) {
            u64 mask = -(bits & 1);
            for (int i = 0; i < WORDS; i++) product.word[i] ^= a.word[i] & mask;
            a = times_x(a);
        }
    return product;
}
