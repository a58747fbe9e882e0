/* Horner's rule with one reduction for up to POWERS blocks: f_1 u^k + ... + f_k u, from a table.
 * Neighbouring blocks lie in neighbouring lanes, which are added before the reduction's result is
 * used. */
#pragma once

#include "field.h"

enum { POWERS = 32 / LIMBS };

/* Falling powers, so that k blocks use the last k. One more entry lets a vector start anywhere. */
struct powers {
    __m128i limb[LIMBS][POWERS + 1];
    __m128i word_sum[POWERS + 1]; /* for Karatsuba in GF(2^128): both words added */
};

INLINE element power_at(const struct powers *table, size_t index) {
#define POWER(i) load_vector((const u8 *)&table->limb[i][index])
    return EACH_LIMB(POWER);
}

INLINE void set_power(struct powers *table, size_t exponent, element power) {
    for (int i = 0; i < LIMBS; i++) table->limb[i][POWERS - exponent] = first_lane(power.limb[i]);
    table->word_sum[POWERS - exponent] = first_lane(power.limb[0] ^ swap_words(power.limb[0]));
}

/* u^2k is a square, which is cheaper than a product, and no power waits for its neighbour. */
INLINE void fill_powers(struct powers *table, element u, size_t count) {
    set_power(table, 0, (element){0});
    set_power(table, 1, u);
    for (size_t exponent = 2; exponent <= count; exponent += 2) {
#define HALF(i) every_lane(table->limb[i][POWERS - exponent / 2])
        element even = square(EACH_LIMB(HALF));
        set_power(table, exponent, even);
        if (exponent < count) set_power(table, exponent + 1, multiply(even, u));
    }
}

/* `f` times the powers from `index` on. `low_words` has f's low word twice, in GF(2^128). */
INLINE product times_powers(element f, vec low_words, const struct powers *table, size_t index) {
#if CPB_BITS == 128
    vec power = power_at(table, index).limb[0];
    vec sums = load_vector((const u8 *)&table->word_sum[index]);
    return (product){
        {{CLMUL(f.limb[0], power, LOW_LOW), CLMUL(f.limb[0] ^ low_words, sums, HIGH_LOW),
          CLMUL(f.limb[0], power, HIGH_HIGH)}}};
#else
    (void)low_words;
    return multiply_unreduced(f, power_at(table, index));
#endif
}

INLINE product held_times_powers(element f, const struct powers *table, size_t index) {
    return times_powers(f, MM(unpacklo_epi64)(f.limb[0], f.limb[0]), table, index);
}

/* A duplicating load needs no shuffle, which on Intel would compete with PCLMULQDQ. */
INLINE product stored_times_powers(const u8 *in, const struct powers *table, size_t index) {
    return times_powers(load_elements(in, ELEMENT_BYTES), load_low_words_twice(in), table, index);
}

/* Stops the compiler from putting off the additions and spilling every product. */
INLINE product pinned(product p) {
    UNROLLED
    for (int i = 0; i < 2 * LIMBS - 1; i++) {
        PIN(p.part[i].low);
        PIN(p.part[i].middle);
        PIN(p.part[i].high);
    }
    return p;
}

/* Reduces, and adds the lanes up in the first; the others are zero. */
INLINE element collapse(product p) {
    element a = reduce(p);
#define COLLAPSED(i) only_first_lane(xor_of_lanes(a.limb[i]))
    return EACH_LIMB(COLLAPSED);
}

INLINE element in_first_lane(element a) {
#define FIRST(i) only_first_lane(first_lane(a.limb[i]))
    return EACH_LIMB(FIRST);
}
