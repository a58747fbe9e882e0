/* Whole tables on 512-bit vectors. Short messages and tails stay with ghash.c's single lane.
 *
 * Adding the lanes up would lengthen the chain from table to table. So until the last table all
 * four lanes take their first lane's power and keep their own sums, and the last table's powers,
 * which fall from lane to lane, make up the difference. */
#define FOUR_LANES
#include "powers.h"

INLINE void stage_vector(u8 *staged, const u8 *in, int block) {
    vec order = every_lane(byte_reversal());
    store_vector(staged + 16 * block, shuffle_bytes(load_vector(in + 16 * block), order));
}

INLINE product times_one_power(vec f, vec low_words, const struct powers *table, int index) {
    return times_tabled(f, low_words, every_lane(table->limb[0][index]),
                        every_lane(table->word_sum[index]));
}

/* Each vector gives its place to the next table's as soon as it is used. */
INLINE element absorb_in_lanes(element sum, u8 *staged, const u8 *next,
                               const struct powers *table) {
    product p = {0};
    UNROLLED
    for (int i = LANES; i < POWERS; i += LANES) {
        const u8 *in = staged + 16 * i;
        p = add_products(p, times_one_power(load_vector(in), load_low_words_twice(in), table, i));
        stage_vector(staged, next, i);
        if (i / LANES % 2) p = pinned(p);
    }
    vec first = sum.limb[0] ^ load_vector(staged);
    stage_vector(staged, next, 0);
    return reduce(add_products(p, times_one_power(first, low_words(first, first), table, 0)));
}

lane BACKEND_SYMBOL(absorb_four_lanes)(lane start, const u8 *in, size_t tables,
                                       const struct powers *table) {
    ALIGNED u8 buffer[16 * POWERS];
    u8 *staged = buffer;
    element sum = {{only_first_lane(start)}};
    UNROLLED
    for (int i = 0; i < POWERS; i += LANES) stage_vector(staged, in, i);
    while (--tables) {
        __asm__("" : "+r"(staged), "+r"(table) : : "memory"); /* both stay in memory */
        sum = absorb_in_lanes(sum, staged, in += sizeof buffer, table);
    }
    return first_lane(absorb_whole(sum, staged, table).limb[0]);
}
