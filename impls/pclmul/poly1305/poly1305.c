/* Poly1305 with W = VECTOR_BITS / 64 interleaved sums. Each turn takes 2 W blocks,
 *
 *     h = h r^2W + m1 r^W + m2,
 *
 * so there is one carry chain for two products. At the end lane i is multiplied by its own power,
 * r^W down to r. Short messages and the last few blocks go through scalar.h. */
#include "scalar.h"
#include "simd/widest.h"

typedef vec64 limb;
#define multiply_limbs multiply_low_halves
#include "poly1305_limbs.h"

enum { WAYS = VECTOR_BITS / 64, GROUP_BYTES = 16 * WAYS, MOST_POWER = 2 * WAYS };
/* Below these the scalar code is faster: with the powers at hand, and when they must be made. */
enum { FEWEST_BLOCKS = WAYS == 2 ? 12 : 8, FEWEST_BYTES_FOR_POWERS = 384 };

struct powers {
    multiplier one_group, two_groups, closing;
};

/* Unpacking two vectors puts block i in word 2 i, and block LANES + i in word 2 i + 1. */
INLINE int block_in_word(int word) { return word / 2 + word % 2 * LANES; }

INLINE multiplier in_every_word(const u64 power[3]) {
    return multiplier_of(split((limb){0} + power[0], (limb){0} + power[1], (limb){0} + power[2]));
}

INLINE void spread_powers(struct powers *key, u64 powers[][3]) {
    limb words[3] = {0};
    UNROLLED
    for (int i = 0; i < 3 * WAYS; i++)
        words[i / WAYS][i % WAYS] = powers[WAYS - block_in_word(i % WAYS)][i / WAYS];
    key->closing = multiplier_of(split(words[0], words[1], words[2]));
    key->one_group = in_every_word(powers[WAYS]);
    key->two_groups = in_every_word(powers[2 * WAYS]);
}

INLINE limbs load_group(const u8 *in) {
    vec a = load_vector(in), b = load_vector(in + VECTOR_BYTES);
    return split((limb)low_words(a, b), (limb)high_words(a, b), (limb){0} + 1);
}

/* Row by row, from the limb that the carry chain finishes first. Pinning keeps the sums in
 * registers, where the compiler would make all the products first. */
INLINE limbs multiply_add(limbs sum, limbs a, const multiplier *m) {
    static const int order[] = {2, 0, 1, 3, 4};
    UNROLLED
    for (int step = 0; step < 5; step++) {
        __asm__("" : "+r"(m));
        sum = add_row(sum, a, order[step], m);
        UNROLLED
        for (int i = 0; i < 5; i++) PIN(sum.at[i]);
    }
    return sum;
}

INLINE void sum_groups(u64 total[5], const u64 h[3], const u8 *in, size_t groups,
                       const struct powers *key) {
    limbs sum = add_limbs(load_group(in), split((limb){h[0]}, (limb){h[1]}, (limb){h[2]}));
    for (in += GROUP_BYTES; groups > 2; groups -= 2, in += 2 * GROUP_BYTES) {
        limbs later = multiply_add(load_group(in + GROUP_BYTES), load_group(in), &key->one_group);
        sum = carry(multiply_add(later, sum, &key->two_groups));
    }
    if (groups == 2) sum = carry(multiply_add(load_group(in), sum, &key->one_group));
    sum = carry(multiply_add((limbs){0}, sum, &key->closing));

    UNROLLED
    for (int i = 0; i < 5; i++) total[i] = sum_of_words(sum.at[i]);
}

#include "simd/poly1305.h"
