/* AES with AES-NI or VAES. Decryption uses the equivalent inverse cipher. */
#include "pclmul/aes/instructions.h"
#include "xex_blocks.h"

enum { BLOCK_BYTES = 16, FEWEST_VECTORS = 1 };

struct schedule {
    __m128i round_key[2][ROUNDS + 1]; /* for each direction */
};

void xex_setup(xex_state *state, const u8 *key) {
    struct schedule *schedule = STATE_AS(struct schedule, state);
    __m128i *forward = schedule->round_key[ENCRYPT], *backward = schedule->round_key[DECRYPT];
    expand_key(forward, key);
    backward[0] = forward[ROUNDS], backward[ROUNDS] = forward[0];
    for (int i = 1; i < ROUNDS; i++) backward[i] = _mm_aesimc_si128(forward[ROUNDS - i]);
}

INLINE void permute_vectors(vec *x, int count, const struct schedule *schedule,
                            enum direction direction) {
    UNROLLED
    for (int round = 0; round <= ROUNDS; round++) {
        vec key = every_lane(schedule->round_key[direction][round]);
        UNROLLED
        for (int i = 0; i < count; i++) {
            if (round == 0)
                x[i] ^= key;
            else if (round < ROUNDS)
                x[i] = direction == ENCRYPT ? AES(enc)(x[i], key) : AES(dec)(x[i], key);
            else
                x[i] = direction == ENCRYPT ? AES(enclast)(x[i], key) : AES(declast)(x[i], key);
            PIN(x[i]);
        }
    }
}

#include "batches.h"
