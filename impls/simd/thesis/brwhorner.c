#include "decimation.h"
#include "superblock.h"

struct keys {
    struct brw_key t;
    struct horner_key u;
};

struct message {
    const u8 *in;
    size_t length, done;
    const struct brw_key *key;
};

/* Each superblock's digest, and then the length. */
static inline element next_digest(void *source) {
    struct message *message = source;
    size_t at = message->done;
    if (at >= message->length) return length_in_bits(message->length);
    message->done += SUPERBLOCK_BYTES;
    return brw(message->in + at, message->length - at, message->key);
}

INLINE size_t coefficients_in(size_t length) {
    return length / SUPERBLOCK_BYTES + (length % SUPERBLOCK_BYTES != 0) + 1;
}

void brwhorner_setup(brwhorner_state *state, const u8 *key, size_t longest) {
    struct keys *keys = STATE_AS(struct keys, state);
    expand_brw_key(&keys->t, key, longest);
    expand_horner_key(&keys->u, key + ELEMENT_BYTES, coefficients_in(longest));
}

void brwhorner_hash(u8 *out, const u8 *in, size_t length, const brwhorner_state *state) {
    const struct keys *keys = STATE_AS(const struct keys, state);
    struct message message = {in, length, 0, &keys->t};
    store_element(out, horner(next_digest, &message, coefficients_in(length), &keys->u));
}
