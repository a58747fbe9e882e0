/* AES with AES instructions. Decryption uses the equivalent inverse cipher. */
#ifdef __x86_64__
#include "pclmul/aes/instructions.h"
#else
#include "neon/aes.h"
#endif
#include "xex_blocks.h"

enum { BLOCK_BYTES = 16, FEWEST_VECTORS = 1 };

struct schedule {
    lane round_key[2][ROUNDS + 1]; /* for each direction */
};

void xex_setup(xex_state *state, const u8 *key) {
    struct schedule *schedule = STATE_AS(struct schedule, state);
    lane *forward = schedule->round_key[ENCRYPT], *backward = schedule->round_key[DECRYPT];
    expand_key(forward, key);
    backward[0] = forward[ROUNDS], backward[ROUNDS] = forward[0];
    for (int i = 1; i < ROUNDS; i++) backward[i] = unmix_columns(forward[ROUNDS - i]);
}

#ifdef __x86_64__
#define PERMUTES_IN_HALVES
#define MOST_SINGLE_BLOCKS 8
#endif

INLINE void permute_half(vec *x, int count, const struct schedule *schedule,
                         enum direction direction, int half) {
    int first = half ? ROUNDS / 2 : 0, end = half ? ROUNDS + 1 : ROUNDS / 2;
    UNROLLED
    for (int round = first; round < end; round++) {
        vec key = every_lane(schedule->round_key[direction][round]);
        UNROLLED
        for (int i = 0; i < count; i++) {
            x[i] = aes_step(x[i], key, round, direction == DECRYPT);
            PIN(x[i]);
        }
    }
}

INLINE void permute_vectors(vec *x, int count, const struct schedule *schedule,
                            enum direction direction) {
    permute_half(x, count, schedule, direction, 0);
    permute_half(x, count, schedule, direction, 1);
}

#include "batches.h"
