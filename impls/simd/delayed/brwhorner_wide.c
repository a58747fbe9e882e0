/* Four superblocks at a time, on 512-bit vectors. Short messages and tails stay with brwhorner.c's
 * single lane, where Intel's multiplier is twice as quick. */
#define FOUR_LANES
#ifndef CPB_PRODUCT_KARATSUBA
#define CPB_PRODUCT_KARATSUBA /* it pays here, whatever the single lane takes */
#endif
#include "superblocks.h"

/* The lanes of `a` that `chosen` has a bit for, and elsewhere those of `b`. */
INLINE element blended(int chosen, element a, element b) {
    int words = 3 * (chosen & 1) + 6 * (chosen & 2) + 12 * (chosen & 4) + 24 * (chosen & 8);
#define BLENDED(i) _mm512_mask_blend_epi64(words, b.limb[i], a.limb[i])
    return EACH_LIMB(BLENDED);
}

void BACKEND_SYMBOL(sum_four_lanes)(u8 *sum, const u8 *in, size_t turns, const u8 *t, const u8 *u) {
    element powers[5], one = {{every_lane(lane_of(0, 1))}};
    UNROLLED
    for (int i = 0; i < 5; i++) powers[i] = load_element(t + i * ELEMENT_BYTES);
    element u_squared = load_element(u + ELEMENT_BYTES), step = square(u_squared);
    /* u^3, u^2, u and 1: the first lane's superblocks come first. */
    element weights = multiply(blended(0x3, u_squared, one), blended(0x5, load_element(u), one));
    element lanes = multiply(hash_superblocks(in, turns, powers, &step), weights);
    UNROLLED
    for (int i = 0; i < LIMBS; i++) store_lane(sum + 16 * i, xor_of_lanes(lanes.limb[i]));
}
