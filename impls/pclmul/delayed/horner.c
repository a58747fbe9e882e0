#include "hash_blocks.h"
#include "powers.h"

/* One call has no use for more powers than this: each costs as much as three blocks. */
enum { ONE_SHOT_POWERS = 8, ONE_SHOT_LIMIT = 16 * POWERS * ELEMENT_BYTES };

struct key {
    struct powers table;
    size_t count;
};

void horner_setup(horner_state *state, const u8 *u, size_t longest) {
    struct key *key = STATE_AS(struct key, state);
    key->count = longest < ONE_SHOT_LIMIT ? ONE_SHOT_POWERS : POWERS;
    fill_powers(&key->table, load_element(u), smaller(key->count, longest / ELEMENT_BYTES));
}

/* The first blocks take the running sum, so they come last and the rest need not wait for it. */
INLINE element absorb_whole(element sum, const u8 *in, const struct powers *table) {
    product p = stored_times_powers(in + LANES * ELEMENT_BYTES, table, LANES);
    UNROLLED
    for (int i = 2 * LANES; i < POWERS; i += LANES) {
        p = add_products(p, stored_times_powers(in + i * ELEMENT_BYTES, table, i));
        if (i / LANES % 2) p = pinned(p);
    }
    element first = add(sum, load_elements(in, ELEMENT_BYTES));
    return collapse(add_products(p, held_times_powers(first, table, 0)));
}

INLINE element absorb_some(element sum, const u8 *in, size_t blocks, const struct powers *table) {
    size_t start = POWERS - blocks;
    product p = {0};
    /* With two lanes an odd last block meets u and the table's closing zero. */
    for (size_t i = 1; i < blocks; i += LANES) {
        const u8 *at = in + i * ELEMENT_BYTES;
        p = add_products(p, blocks - i < LANES
                                ? held_times_powers(load_element(at), table, start + i)
                                : stored_times_powers(at, table, start + i));
    }
    element first = in_first_lane(add(sum, load_element(in)));
    return collapse(add_products(p, held_times_powers(first, table, start)));
}

void horner_hash(u8 *out, const u8 *in, size_t length, const horner_state *state) {
    const struct key *key = STATE_AS(const struct key, state);
    const struct powers *table = &key->table;
    element sum = {0};
    for (size_t left = length / ELEMENT_BYTES; left;) {
        size_t blocks = smaller(left, key->count);
        __asm__("" : "+r"(table)); /* or the compiler copies the table to the stack */
        sum = blocks == POWERS ? absorb_whole(sum, in, table) : absorb_some(sum, in, blocks, table);
        in += blocks * ELEMENT_BYTES;
        left -= blocks;
    }
    store_element(out, sum);
}
