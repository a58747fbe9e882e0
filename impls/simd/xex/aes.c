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

INLINE void permute_vectors(vec *x, int count, const struct schedule *schedule,
                            enum direction direction) {
    UNROLLED
    for (int round = 0; round <= ROUNDS; round++) {
        vec key = every_lane(schedule->round_key[direction][round]);
        UNROLLED
        for (int i = 0; i < count; i++) {
            x[i] = aes_step(x[i], key, round, direction == DECRYPT);
            PIN(x[i]);
        }
    }
}

#include "batches.h"
