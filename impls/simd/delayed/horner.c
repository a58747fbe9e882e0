#include "hash_blocks.h"
#include "powers.h"

void horner_setup(horner_state *state, const u8 *u, size_t longest) {
    fill_powers(STATE_AS(struct powers, state), load_element(u), longest / ELEMENT_BYTES);
}

void horner_hash(u8 *out, const u8 *in, size_t length, const horner_state *state) {
    const struct powers *table = STATE_AS(const struct powers, state);
    element sum = {0};
    for (size_t left = length / ELEMENT_BYTES; left;) {
        size_t blocks = smaller(left, table->count);
        sum = absorb(sum, in, blocks, table);
        in += blocks * ELEMENT_BYTES;
        left -= blocks;
    }
    store_element(out, sum);
}
