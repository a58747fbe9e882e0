/* Carry-less products before reduction. With a = a1 X + a0,
 *
 *     schoolbook:  a b = a1 b1 X^2 + (a1 b0 + a0 b1) X + a0 b0
 *     Karatsuba:   the middle term is (a1 + a0)(b1 + b0) + a1 b1 + a0 b0
 *
 * for X = x^64 and, in GF(2^256), for X = x^128 as well: 4 or 3 products of words, and 16 or 9.
 * Karatsuba's correction is linear, so it waits until a whole sum of products is reduced. */
#pragma once

#include "element.h"

#ifdef CPB_PRODUCT_KARATSUBA
enum { KARATSUBA = 1 };
#else
enum { KARATSUBA = 0 };
#endif

/* In the thesis's strategies the instructions must be issued in the order that they are written. */
#if defined(CPB_BATCH) && defined(__OPTIMIZE__)
#define ISSUE(a, b, words)                                                                         \
    __extension__({                                                                                \
        vec issued = CLMUL(a, b, words);                                                           \
        PIN(issued);                                                                               \
        issued;                                                                                    \
    })
#else
#define ISSUE CLMUL
#endif

typedef struct {
    vec low, middle, high;
} limb_product;

typedef struct {
    limb_product part[2 * LIMBS - 1];
} product;

/* The sum of even[i] x^(128 i) and odd[i] x^(128 i + 64). */
typedef struct {
    vec even[2 * LIMBS], odd[2 * LIMBS - 1];
} terms;

INLINE limb_product multiply_limbs(vec a, vec b) {
    limb_product p;
    p.low = ISSUE(a, b, LOW_LOW);
    p.high = ISSUE(a, b, HIGH_HIGH);
    if (KARATSUBA) {
        vec sums = low_words(a, b) ^ high_words(a, b);
        p.middle = ISSUE(sums, sums, HIGH_LOW);
    } else {
        p.middle = ISSUE(a, b, HIGH_LOW);
        p.middle ^= ISSUE(a, b, LOW_HIGH);
    }
    return p;
}

INLINE limb_product add_limb_products(limb_product p, limb_product q) {
    return (limb_product){p.low ^ q.low, p.middle ^ q.middle, p.high ^ q.high};
}

INLINE vec middle_term(limb_product p) {
    if (KARATSUBA) p.middle ^= p.low ^ p.high;
    return p.middle;
}

#if CPB_BITS == 128
INLINE product multiply_unreduced(element a, element b) {
    return (product){{multiply_limbs(a.limb[0], b.limb[0])}};
}

INLINE product add_products(product p, product q) {
    return (product){{add_limb_products(p.part[0], q.part[0])}};
}

INLINE terms terms_of(product p) {
    return (terms){{p.part[0].low, p.part[0].high}, {middle_term(p.part[0])}};
}
#else
INLINE product multiply_unreduced(element a, element b) {
    product p;
    p.part[0] = multiply_limbs(a.limb[0], b.limb[0]);
    p.part[2] = multiply_limbs(a.limb[1], b.limb[1]);
    if (KARATSUBA) {
        p.part[1] = multiply_limbs(a.limb[0] ^ a.limb[1], b.limb[0] ^ b.limb[1]);
    } else {
        p.part[1] = multiply_limbs(a.limb[1], b.limb[0]);
        p.part[1] = add_limb_products(p.part[1], multiply_limbs(a.limb[0], b.limb[1]));
    }
    return p;
}

INLINE product add_products(product p, product q) {
    return (product){{add_limb_products(p.part[0], q.part[0]),
                      add_limb_products(p.part[1], q.part[1]),
                      add_limb_products(p.part[2], q.part[2])}};
}

INLINE terms terms_of(product p) {
    limb_product low = p.part[0], middle = p.part[1], high = p.part[2];
    if (KARATSUBA) middle = add_limb_products(middle, add_limb_products(low, high));
    return (terms){{low.low, low.high ^ middle.low, middle.high ^ high.low, high.high},
                   {middle_term(low), middle_term(middle), middle_term(high)}};
}
#endif
