/* Carry-less products of 64-bit words: with PMULL, or from NEON's products of bytes. */
#pragma once

#include "vector.h"

#ifdef CPB_LEVEL_CRYPTO
/* In assembly, since gcc would take the intrinsics' operands through general registers. */
INLINE vec multiply_words(vec a, vec b, int are_high) {
    vec p;
    if (are_high)
        __asm__("pmull2 %0.1q, %1.2d, %2.2d" : "=w"(p) : "w"(a), "w"(b));
    else
        __asm__("pmull %0.1q, %1.1d, %2.1d" : "=w"(p) : "w"(a), "w"(b));
    return p;
}

/* Both words come from the same half. The second operand is swapped, as it is often a constant. */
INLINE vec multiply_chosen_words(vec a, vec b, int a_is_high, int b_is_high) {
    return multiply_words(a, a_is_high == b_is_high ? b : swap_words(b), a_is_high);
}

INLINE vec times_sparse(vec a, int is_high, u64 constant) {
    return multiply_words(a, lane_of(constant, constant), is_high);
}
#else
INLINE vec byte_products(poly8x8_t a, poly8x8_t b) { return (vec)vmull_p8(a, b); }
#define TURNED(a, bytes) vext_p8(a, a, bytes)
#define DIAGONAL(a, b, k) (byte_products(TURNED(a, k), b) ^ byte_products(a, TURNED(b, k)))

/* In diagonals k and k + 1, moves the products that wrapped round to the low word. */
INLINE void unwrap(vec *first, vec *second, int k) {
    vec low = low_words(*first, *second), high = high_words(*first, *second);
    vec wrapped = high & lane_of(~0ull << (48 - 16 * k), ~0ull << (64 - 16 * k));
    low ^= wrapped, high ^= wrapped;
    *first = low_words(low, high), *second = high_words(low, high);
}

/* With X = x^8, the 16 bits i of diagonal k hold a_(i+k) b_i + a_i b_(i+k), which belongs at
 * X^(2 i + k); or 8 bytes lower if i + k wrapped round. Diagonal 4 needs one term only. This is the
 * method of Camara, Gouvea, Lopez and Dahab. GF(2^256), and clang, cannot take so much inlined. */
#if CPB_BITS == 128 && !defined(__clang__)
INLINE
#else
NOT_INLINE
#endif
vec multiply_bytewise(poly8x8_t a, poly8x8_t b) {
    vec d1 = DIAGONAL(a, b, 1), d2 = DIAGONAL(a, b, 2), d3 = DIAGONAL(a, b, 3);
    vec d4 = byte_products(a, TURNED(b, 4));
    unwrap(&d1, &d2, 1);
    unwrap(&d3, &d4, 3);
    /* Their top bytes are now zero, so a rotation is a shift. */
    return byte_products(a, b) ^ WINDOW(d1, d1, 15) ^ WINDOW(d2, d2, 14) ^ WINDOW(d3, d3, 13) ^
           WINDOW(d4, d4, 12);
}

INLINE poly8x8_t word_of_lane(vec a, int is_high) {
    return is_high ? vget_high_p8((poly8x16_t)a) : vget_low_p8((poly8x16_t)a);
}

INLINE vec multiply_chosen_words(vec a, vec b, int a_is_high, int b_is_high) {
    return multiply_bytewise(word_of_lane(a, a_is_high), word_of_lane(b, b_is_high));
}

/* One shift for each term of the constant gives both words: a negative count shifts right. */
INLINE vec times_sparse(vec a, int is_high, u64 constant) {
    uint64x2_t word = (uint64x2_t)(is_high ? high_words(a, a) : low_words(a, a));
    vec sum = {0};
    UNROLLED
    for (int i = 0; i < 64; i++)
        if (constant >> i & 1) sum ^= (vec)vshlq_u64(word, (int64x2_t){i, i - 64});
    return sum;
}
#endif

#define CLMUL(a, b, words) multiply_chosen_words(a, b, (words) & 1, (words) >> 4)

#define BITS_UP(a, count) (vec) SHIFT_UP((vec64)(a), count)
#define BITS_DOWN(a, count) (vec) SHIFT_DOWN((vec64)(a), count)

INLINE vec load_strided(const u8 *in, size_t stride) { return (void)stride, load_vector(in); }
INLINE void store_strided(u8 *out, size_t stride, vec a) { (void)stride, store_vector(out, a); }
INLINE vec load_low_words_twice(const u8 *in) { return (vec)vdupq_n_u64(load64_le(in)); }
