#include "simd/aes/sliced.h"
#include "xex_blocks.h"

enum { BLOCK_BYTES = 16, FEWEST_VECTORS = 1 };

struct schedule {
    lane sliced[ROUNDS + 1][8], plain[ROUNDS + 1];
};

void xex_setup(xex_state *state, const u8 *key) {
    struct schedule *schedule = STATE_AS(struct schedule, state);
    expand_key(schedule->plain, key);
    slice_keys(schedule->sliced, schedule->plain);
}

/* A count of 1 is one block, in the first lane. */
INLINE void permute_vectors(vec *x, int count, const struct schedule *schedule,
                            enum direction direction) {
    if (count == 1) {
        x[0] = every_lane(permute_block(first_lane(x[0]), schedule->plain, direction == DECRYPT));
        return;
    }
    permute_sliced(x, schedule->sliced, direction == DECRYPT);
}

#include "batches.h"
