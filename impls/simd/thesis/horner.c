#include "decimation.h"
#include "hash_blocks.h"

static inline element next_block(void *source) {
    const u8 **in = source;
    *in += ELEMENT_BYTES;
    return load_element(*in - ELEMENT_BYTES);
}

void horner_setup(horner_state *state, const u8 *key, size_t longest) {
    expand_horner_key(STATE_AS(struct horner_key, state), key, longest / ELEMENT_BYTES);
}

void horner_hash(u8 *out, const u8 *in, size_t length, const horner_state *state) {
    const struct horner_key *key = STATE_AS(const struct horner_key, state);
    store_element(out, horner(next_block, &in, length / ELEMENT_BYTES, key));
}
