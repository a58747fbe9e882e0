/* Horner's rule, decimated by p: chain r is the sum of f_(r + i p) (u^p)^i, the p chains advance in
 * one batch, and the result is the sum of chain r times u^(r + 1). Indices count from the last
 * coefficient. */
#pragma once

#include "field.h"

#ifndef CPB_DECIMATION
#define CPB_DECIMATION CPB_BATCH
#endif
enum { CHAINS = CPB_DECIMATION };

struct horner_key {
    element u[CHAINS]; /* u^p, ..., u^2, u */
};

/* Gives the coefficients in turn, from the highest. */
typedef element next_coefficient(void *source);

INLINE void expand_horner_key(struct horner_key *key, const u8 *u, size_t most_coefficients) {
    element first = key->u[CHAINS - 1] = load_element(u);
    if (most_coefficients <= CHAINS) return;
    for (int i = CHAINS - 2; i >= 0; i--) key->u[i] = multiply(key->u[i + 1], first);
}

INLINE element horner(next_coefficient *next, void *source, size_t count,
                      const struct horner_key *key) {
    element sum = {0};
    if (count <= CHAINS) {
        NOT_UNROLLED
        for (; count; count--) sum = multiply(add(sum, next(source)), key->u[CHAINS - 1]);
        return sum;
    }
    element chains[CHAINS], steps[CHAINS];
    int missing = CHAINS - 1 - (count - 1) % CHAINS;
    UNROLLED
    for (int i = 0; i < CHAINS; i++) {
        chains[i] = i < missing ? sum : next(source);
        steps[i] = key->u[0];
    }
    for (size_t groups = (count - 1) / CHAINS; groups; groups--) {
        multiply_batch(chains, chains, steps, CHAINS);
        UNROLLED
        for (int i = 0; i < CHAINS; i++) chains[i] = add(chains[i], next(source));
    }
    multiply_batch(chains, chains, key->u, CHAINS);
    UNROLLED
    for (int i = 0; i < CHAINS; i++) sum = add(sum, chains[i]);
    return sum;
}
