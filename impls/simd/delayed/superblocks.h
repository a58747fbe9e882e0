/* The long-message loop of the two-level hash: one superblock in each lane, with 16 products and
 * 8 reductions. Only a factor of another product is reduced:
 *
 *     P2, P10, P18, P26,   P4 + P6,   P20 + P22,   P8 + P12 + P14,
 *     and P16 + P24 + P28 + P30 + sum u, which is the next sum.
 *
 * A superblock's longest chain of dependent products takes longer than issuing all of them, so each
 * turn of the loop starts the next superblock before it finishes this one. */
#pragma once

#include "field.h"
#include "simd/field/brw_tail.h"

enum { STRIDE = LANES * SUPERBLOCK_BYTES };

/* brwhorner_wide.c: Horner's rule in u over the digests of 4 `turns` superblocks, where `turns` is
 * not 0. `t` has the elements of a brw_key of one lane, and `u` has u and u^2. */
void BACKEND_SYMBOL(sum_four_lanes)(u8 *sum, const u8 *in, size_t turns, const u8 *t, const u8 *u);

INLINE element m(const u8 *in, int j) {
#if VECTOR_BITS == 512
    /* Limbs are loaded in pairs, and an odd last one with the one before. */
#define PLACE(i) ((j - 1) * LIMBS + i)
#define IS_SECOND(i) (PLACE(i) % 2 || PLACE(i) == SUPERBLOCK_BLOCKS * LIMBS - 1)
#define LIMB(i)                                                                                    \
    load_half_strided(in + 16 * (PLACE(i) - IS_SECOND(i)), SUPERBLOCK_BYTES, IS_SECOND(i))
    return EACH_LIMB(LIMB);
#else
    return load_elements(in + (j - 1) * ELEMENT_BYTES, SUPERBLOCK_BYTES);
#endif
}

/* P_j for j = 2, 6, 10, ... */
INLINE product leaf(const u8 *in, const element t[5], int j) {
    return multiply_unreduced(add(t[0], m(in, j - 1)), add(t[1], m(in, j)));
}

/* P_j for j = 4, 8, 12, ..., given the factor that holds earlier products. */
INLINE product branch(const u8 *in, const element t[5], int j, element factor) {
    return multiply_unreduced(add(t[__builtin_ctz(j)], m(in, j)), factor);
}

/* The factor of P_j, from the sum of the products in it. It is pinned to keep the order below. */
INLINE element factor_of(const u8 *in, int j, product earlier) {
    element factor = add(reduce(earlier), m(in, j - 1));
    PIN(factor.limb[0]);
    return factor;
}

/* Gives, in each lane, Horner's rule in `step` over every LANES-th digest. `turns` is not 0. */
INLINE element hash_superblocks(const u8 *in, size_t turns, const element t[5],
                                const element *step) {
    element sum = {0};
    element for_4 = factor_of(in, 4, leaf(in, t, 2));
    element for_12 = factor_of(in, 12, leaf(in, t, 10));
    element for_20 = factor_of(in, 20, leaf(in, t, 18));
    for (;; in += STRIDE) {
        const u8 *next = in + STRIDE;
        turns--;
        __asm__("" : "+r"(t)); /* key powers stay in memory, leaving the registers free */
        element for_8 = factor_of(in, 8, add_products(leaf(in, t, 6), branch(in, t, 4, for_4)));
        element for_28 = factor_of(in, 28, leaf(in, t, 26));
        element for_24 =
            factor_of(in, 24, add_products(leaf(in, t, 22), branch(in, t, 20, for_20)));
        product p = add_products(leaf(in, t, 14), branch(in, t, 12, for_12));
        element for_16 = factor_of(in, 16, add_products(p, branch(in, t, 8, for_8)));
        if (turns) {
            for_4 = factor_of(next, 4, leaf(next, t, 2));
            for_12 = factor_of(next, 12, leaf(next, t, 10));
            for_20 = factor_of(next, 20, leaf(next, t, 18));
        }
        p = add_products(leaf(in, t, 30), multiply_unreduced(sum, *step));
        p = add_products(p, branch(in, t, 28, for_28));
        p = add_products(p, branch(in, t, 24, for_24));
        sum = factor_of(in, 32, add_products(p, branch(in, t, 16, for_16)));
        if (!turns) return sum;
    }
}
