#include "superblock.h"

void brw_setup(brw_state *state, const u8 *key, size_t longest) {
    expand_brw_key(STATE_AS(struct brw_key, state), key, longest);
}

void brw_hash(u8 *out, const u8 *in, size_t length, const brw_state *state) {
    store_element(out, brw(in, length, STATE_AS(const struct brw_key, state)));
}
