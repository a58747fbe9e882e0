/* The thesis's multiplier: every product is reduced at once, by Barrett's method,
 *
 *     q = high + (high g div x^n),    result = low + (q g mod x^n),
 *
 * with the products by g made by the multiplier (3 of them, or 4 in GF(2^256)) or by shifts. A
 * batch takes its independent multiplications through each stage together, to hide the latency. */
#pragma once

#include "simd/field/product.h"

enum { LARGEST_BATCH = 8 };

struct division {
    element low, quotient;
    vec top_times_g; /* the quotient's top word times g, or what a shift of it carries out */
};

INLINE struct division split_product(product p) {
    terms t = terms_of(p);
    struct division d;
    d.low.limb[0] = t.even[0] ^ word_up(t.odd[0]);
    d.quotient.limb[TOP] = t.even[2 * LIMBS - 1] ^ word_down(t.odd[2 * LIMBS - 2]);
#if CPB_BITS == 256
    d.low.limb[1] = t.even[1] ^ middle_words(t.odd[0], t.odd[1]);
    d.quotient.limb[0] = t.even[2] ^ middle_words(t.odd[1], t.odd[2]);
#endif
    d.top_times_g = (vec){0};
    return d;
}

#ifdef CPB_REDUCTION_MULT
INLINE void find_quotient(struct division *d) {
    d->top_times_g = ISSUE(d->quotient.limb[TOP], modulus_low_part(), HIGH_LOW);
    if (LIMBS == 2) d->low.limb[TOP] ^= ISSUE(d->quotient.limb[TOP], modulus_low_part(), LOW_LOW);
    d->quotient.limb[0] ^= word_down(d->top_times_g);
}

INLINE element find_remainder(const struct division *d) {
    element r = d->low;
    r.limb[0] ^= ISSUE(d->quotient.limb[0], modulus_low_part(), LOW_LOW);
    vec odd = ISSUE(d->quotient.limb[0], modulus_low_part(), HIGH_LOW);
    r.limb[0] ^= word_up(odd);
    if (LIMBS == 2) r.limb[TOP] ^= middle_words(odd, d->top_times_g);
    return r;
}
#else
/* Each word times g: the part that stays in the word, and the part that it carries out. */
#define STAYS(a) (a ^ BITS_UP(a, TAP_1) ^ BITS_UP(a, TAP_2) ^ BITS_UP(a, TAP_3))
#define CARRIES(a) (BITS_DOWN(a, 64 - TAP_1) ^ BITS_DOWN(a, 64 - TAP_2) ^ BITS_DOWN(a, 64 - TAP_3))

INLINE void find_quotient(struct division *d) {
    d->top_times_g = CARRIES(d->quotient.limb[TOP]);
    d->quotient.limb[0] ^= word_down(d->top_times_g);
}

/* Correcting the quotient changes only its lowest bits, which carry nothing. */
INLINE element find_remainder(const struct division *d) {
    element r = d->low;
    vec carries = d->top_times_g;
    if (LIMBS == 2) carries = CARRIES(d->quotient.limb[0]);
    r.limb[0] ^= STAYS(d->quotient.limb[0]) ^ word_up(carries);
    if (LIMBS == 2)
        r.limb[TOP] ^= STAYS(d->quotient.limb[TOP]) ^ middle_words(carries, d->top_times_g);
    return r;
}
#endif

INLINE void multiply_batch(element *out, const element *a, const element *b, int count) {
    struct division divisions[LARGEST_BATCH];
    UNROLLED
    for (int i = 0; i < count; i++) divisions[i] = split_product(multiply_unreduced(a[i], b[i]));
    UNROLLED
    for (int i = 0; i < count; i++) find_quotient(&divisions[i]);
    UNROLLED
    for (int i = 0; i < count; i++) out[i] = find_remainder(&divisions[i]);
}

INLINE element multiply(element a, element b) {
    multiply_batch(&a, &a, &b, 1);
    return a;
}

INLINE element square(element a) { return multiply(a, a); }

/* For brw_tail.h: nothing is left unreduced. */
typedef element summand;
#define multiply_to_summand multiply
#define add_summands add
INLINE element reduce(summand a) { return a; }
