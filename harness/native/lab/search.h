/* Searches on the MeshHash that the compiler's flags describe. They only propose: Python confirms
 * every result with the ordinary implementation. */
#pragma once

#include <inttypes.h>
#include <stdlib.h>

#include "../ref/meshhash/steps.h"
#include "worker.h"

INLINE u64 argument(char **arguments, int index) { return strtoull(arguments[index], NULL, 10); }

INLINE u64 inverse_sbox(u64 v) {
    u64 inverse = MULTIPLIER; /* Newton's iteration doubles the right bits, from 3 */
    UNROLLED
    for (int i = 0; i < 5; i++) inverse *= 2 - MULTIPLIER * inverse;
    for (int layer = 0; layer < CPB_LAYERS; layer++)
        v = (ROTATE_RIGHT(v, WORD_BITS - ROTATION) - ADDEND) * inverse & WORD_MASK;
    return v;
}

/* The data word with which a round leaves `target` in pipe 0. */
INLINE u64 steering_word(const u64 x[PIPES], u64 target) {
    return x[0] ^ inverse_sbox((target - x[1 % PIPES]) & WORD_MASK);
}
