/* f_d u^(d+1) + ... + f_0 u, for the blocks f_d, ..., f_0. */
#include "hash_blocks.h"
#include "ref/gf/field.h"

void horner_setup(horner_state *state, const u8 *key, size_t longest) {
    (void)longest;
    *STATE_AS(element, state) = load_element(key);
}

void horner_hash(u8 *out, const u8 *in, size_t length, const horner_state *state) {
    element sum = {{0}}, u = *STATE_AS(const element, state);
    for (size_t at = 0; at < length; at += ELEMENT_BYTES)
        sum = multiply(add(sum, load_element(in + at)), u);
    store_element(out, sum);
}
