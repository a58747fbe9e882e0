#include "pclmul/rotations.h"

typedef vec32 word;
#include "xtea.h"

enum { FEWEST_VECTORS = 2 };

INLINE void permute_vectors(vec *x, int count, const struct schedule *schedule,
                            enum direction direction) {
    word halves[8];
    UNROLLED
    for (int i = 0; i < count; i += 2) {
        /* In each lane: both blocks' first words, then both second words, in the CPU's byte order.
         */
        vec a = MM(shuffle_epi32)((vec)swap_byte_order(x[i]), 0xd8);
        vec b = MM(shuffle_epi32)((vec)swap_byte_order(x[i + 1]), 0xd8);
        halves[i] = (word)MM(unpacklo_epi64)(a, b), halves[i + 1] = (word)MM(unpackhi_epi64)(a, b);
    }
    xtea(halves, count / 2, schedule, direction);
    UNROLLED
    for (int i = 0; i < count; i += 2) {
        x[i] = (vec)swap_byte_order(MM(unpacklo_epi32)((vec)halves[i], (vec)halves[i + 1]));
        x[i + 1] = (vec)swap_byte_order(MM(unpackhi_epi32)((vec)halves[i], (vec)halves[i + 1]));
    }
}

#include "batches.h"
