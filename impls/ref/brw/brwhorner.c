/* D_1 u^(s+1) + ... + D_s u^2 + L u, where D_i is BRW of superblock i and L the length in bits. */
#include "polynomial.h"

enum { SUPERBLOCK_BYTES = SUPERBLOCK_BLOCKS * ELEMENT_BYTES };

struct keys {
    struct brw_key t;
    element u;
};

void brwhorner_setup(brwhorner_state *state, const u8 *key, size_t longest) {
    (void)longest;
    struct keys *keys = STATE_AS(struct keys, state);
    expand_brw_key(&keys->t, key);
    keys->u = load_element(key + ELEMENT_BYTES);
}

void brwhorner_hash(u8 *out, const u8 *in, size_t length, const brwhorner_state *state) {
    const struct keys *keys = STATE_AS(const struct keys, state);
    element sum = {{0}}, bits = {{(u64)length << 3, (u64)length >> 61}};
    for (size_t at = 0; at < length; at += SUPERBLOCK_BYTES) {
        element digest = brw(in + at, smaller(SUPERBLOCK_BYTES, length - at), &keys->t);
        sum = multiply(add(sum, digest), keys->u);
    }
    store_element(out, multiply(add(sum, bits), keys->u));
}
