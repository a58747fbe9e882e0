/* Our multiplier: sums of products stay unreduced for as long as they are only added to, and a
 * reduction folds the top words down with x^n = g, in 2 PCLMULQDQ for each limb. */
#pragma once

#include "pclmul/field/product.h"

#if defined(CPB_FIELD_POLYVAL)
/* GHASH's blocks with their bytes reversed are POLYVAL's (RFC 8452), whose product is a b x^-128
 * modulo x^128 + x^127 + x^126 + x^121 + 1. Each step clears the lowest word, as Montgomery's does.
 */
INLINE element reduce_terms(terms t) {
    vec modulus = every_lane(_mm_set_epi64x(0, 0xc2ull << 56));
    vec middle = t.odd[0] ^ swap_words(t.even[0]) ^ CLMUL(t.even[0], modulus, LOW_LOW);
    return (element){{t.even[1] ^ swap_words(middle) ^ CLMUL(middle, modulus, LOW_LOW)}};
}
#elif CPB_BITS == 128
INLINE element reduce_terms(terms t) {
    vec g = modulus_low_part(), high_word = every_lane(_mm_set_epi64x(-1, 0));
    /* One swap serves both words of the middle term: shuffles compete with PCLMULQDQ on Intel. */
    vec middle = swap_words(t.odd[0] ^ CLMUL(t.even[1], g, HIGH_LOW));
    return (element){{t.even[0] ^ (middle & high_word) ^ CLMUL(middle ^ t.even[1], g, LOW_LOW)}};
}
#else
INLINE element reduce_terms(terms t) {
    vec g = modulus_low_part();
    vec top = t.even[3] ^ word_down(t.odd[2]);
    vec odd_1 = t.odd[1] ^ CLMUL(top, g, HIGH_LOW);
    vec next = t.even[2] ^ middle_words(odd_1, t.odd[2]);
    vec odd_0 = t.odd[0] ^ CLMUL(next, g, HIGH_LOW);
    return (element){{t.even[0] ^ CLMUL(next, g, LOW_LOW) ^ word_up(odd_0),
                      t.even[1] ^ CLMUL(top, g, LOW_LOW) ^ middle_words(odd_0, odd_1)}};
}
#endif

INLINE element reduce(product p) { return reduce_terms(terms_of(p)); }
INLINE element multiply(element a, element b) { return reduce(multiply_unreduced(a, b)); }

/* In characteristic 2 a square has no cross terms. */
INLINE element square(element a) {
    terms t = {0};
    UNROLLED
    for (int i = 0; i < LIMBS; i++) {
        t.even[2 * i] = CLMUL(a.limb[i], a.limb[i], LOW_LOW);
        t.even[2 * i + 1] = CLMUL(a.limb[i], a.limb[i], HIGH_HIGH);
    }
    return reduce_terms(t);
}

/* For brw_tail.h */
typedef product summand;
#define multiply_to_summand multiply_unreduced
#define add_summands add_products

/* The first or the last lane's element, in every lane. */
INLINE element lane_everywhere(element a, int last) {
#define SPREAD(i) every_lane(last ? last_lane(a.limb[i]) : first_lane(a.limb[i]))
    return EACH_LIMB(SPREAD);
}
