/* Poly1305 of the NH digests of a message's 1024-byte chunks. The key is Poly1305's r, then NH's.
 */
#include "hash_blocks.h"

void nhpoly1305_setup(nhpoly1305_state *state, const u8 *key, size_t longest) {
    /* Two blocks a chunk never repay a table of powers. */
    poly1305_setup_unmasked(&state->poly1305, key, 0);
    nh_setup(&state->nh, key + 16, longest);
}

void nhpoly1305_hash(u8 *out, const u8 *in, size_t length, const nhpoly1305_state *state) {
    hash_sum sum = {0};
    u8 digest[NH_BYTES];
    for (; length > NH_CHUNK_BYTES; in += NH_CHUNK_BYTES, length -= NH_CHUNK_BYTES) {
        nh_hash(digest, in, NH_CHUNK_BYTES, &state->nh);
        poly1305_absorb(&sum, digest, NH_BYTES / 16, &state->poly1305);
    }
    nh_hash(digest, in, length, &state->nh);
    poly1305_finish(out, &sum, digest, length ? NH_BYTES : 0, &state->poly1305);
}
