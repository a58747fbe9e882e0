/* The Bernstein-Rabin-Winograd polynomial, by its recursive definition. */
#pragma once

#include "hash_blocks.h"
#include "ref/gf/field.h"

struct brw_key {
    element t[5]; /* t, t^2, t^4, t^8, t^16 */
};

static inline void expand_brw_key(struct brw_key *key, const u8 *t) {
    key->t[0] = load_element(t);
    for (int i = 1; i < 5; i++) key->t[i] = multiply(key->t[i - 1], key->t[i - 1]);
}

static element polynomial(const element *m, size_t l, const element t[5]) {
    if (l == 0) return (element){{0}};
    if (l == 1) return m[0];
    if (l == 2) return add(multiply(m[0], t[0]), m[1]);
    if (l == 3) return add(multiply(add(t[0], m[0]), add(t[1], m[1])), m[2]);
    int lg_k = l >= 16 ? 4 : l >= 8 ? 3 : 2;
    size_t k = (size_t)1 << lg_k;
    return add(multiply(polynomial(m, k - 1, t), add(t[lg_k], m[k - 1])),
               polynomial(m + k, l - k, t));
}

/* At most one superblock; a partial last block is filled with zeros. */
static inline element brw(const u8 *in, size_t length, const struct brw_key *key) {
    element m[SUPERBLOCK_BLOCKS] = {0};
    size_t l = 0;
    for (size_t at = 0; at < length; at += ELEMENT_BYTES)
        m[l++] = load_padded(in + at, length - at);
    return polynomial(m, l, key->t);
}
