/* With S = D_1 u^(s-1) + ... + D_s, the hash is S u^2 + L u: the last two steps of Horner's rule
 * share one reduction, and neither waits for the other. */
#include "superblocks.h"

struct keys {
    struct brw_key t;
    element u, u_squared;
};

void brwhorner_setup(brwhorner_state *state, const u8 *key, size_t longest) {
    struct keys *keys = STATE_AS(struct keys, state);
    expand_brw_key(&keys->t, key, longest);
    keys->u = load_element(key + ELEMENT_BYTES);
    keys->u_squared = square(keys->u);
}

#ifdef CPB_LEVEL_VPCLMUL512
enum { TURN_BYTES = 4 * SUPERBLOCK_BYTES };

INLINE element sum_of_turns(const u8 *in, size_t turns, const struct keys *keys) {
    element sum, u[2] = {keys->u, keys->u_squared};
    BACKEND_SYMBOL(sum_four_lanes)((u8 *)&sum, in, turns, (const u8 *)&keys->t, (const u8 *)u);
    return sum;
}
#else
enum { TURN_BYTES = STRIDE };

/* S over whole turns. Two lanes step by u^2, and the first lane is one power of u ahead. */
NOT_INLINE element sum_of_turns(const u8 *in, size_t turns, const struct keys *keys) {
    element sum = hash_superblocks(in, turns, keys->t.t, LANES == 1 ? &keys->u : &keys->u_squared);
    if (LANES == 1) return sum;
    return add(multiply(lane_everywhere(sum, 0), keys->u), lane_everywhere(sum, 1));
}
#endif

void brwhorner_hash(u8 *out, const u8 *in, size_t length, const brwhorner_state *state) {
    const struct keys *keys = STATE_AS(const struct keys, state);
    element sum = {0};
    size_t done = 0;
    if (length >= TURN_BYTES) {
        sum = sum_of_turns(in, length / TURN_BYTES, keys);
        done = length / TURN_BYTES * TURN_BYTES;
    }
    NOT_UNROLLED
    for (; done < length; done += SUPERBLOCK_BYTES) {
        product earlier = done ? multiply_unreduced(sum, keys->u) : (product){0};
        size_t rest = smaller(SUPERBLOCK_BYTES, length - done);
        sum = brw_tail(earlier, !done, in + done, rest, keys->t.t);
    }
    product of_length = multiply_unreduced(length_in_bits(length), keys->u);
    store_element(out, reduce(add_products(of_length, multiply_unreduced(sum, keys->u_squared))));
}
