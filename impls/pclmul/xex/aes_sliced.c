/* AES for CPUs without AES instructions, bitsliced: each lane holds 8 blocks, and byte j of plane i
 * has bit i of byte j of them all. ShiftRows and MixColumns's turns are then byte shuffles. */
#include "pclmul/widest.h"
#include "xex_blocks.h"

typedef vec64 plane;

INLINE __m128i shift_rows_order(int undo) {
    if (undo) return _mm_setr_epi8(0, 13, 10, 7, 4, 1, 14, 11, 8, 5, 2, 15, 12, 9, 6, 3);
    return _mm_setr_epi8(0, 5, 10, 15, 4, 9, 14, 3, 8, 13, 2, 7, 12, 1, 6, 11);
}

INLINE __m128i rows_on_order(int rows) {
    if (rows == 1) return _mm_setr_epi8(1, 2, 3, 0, 5, 6, 7, 4, 9, 10, 11, 8, 13, 14, 15, 12);
    return _mm_setr_epi8(2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13);
}

INLINE plane reordered(plane p, __m128i order) {
    return (plane)MM(shuffle_epi8)((vec)p, every_lane(order));
}
INLINE plane shift_rows(plane p, int undo) { return reordered(p, shift_rows_order(undo)); }
INLINE plane rows_on(plane p, int rows) { return reordered(p, rows_on_order(rows)); }

INLINE plane round_key(const void *keys, int round, int i) {
    return (plane)every_lane(((const __m128i *)keys)[8 * round + i]);
}

#include "aes_planes.h"

#include "aes_one_block.h"
#include "pclmul/aes/key_schedule.h"

enum { BLOCK_BYTES = 16, FEWEST_VECTORS = 1 };

struct schedule {
    __m128i sliced[ROUNDS + 1][8], plain[ROUNDS + 1];
};

void xex_setup(xex_state *state, const u8 *key) {
    struct schedule *schedule = STATE_AS(struct schedule, state);
    expand_key(schedule->plain, key);
    for (int round = 0; round <= ROUNDS; round++)
        for (int i = 0; i < 8; i++) {
            __m128i bit = _mm_set1_epi8((char)(1 << i));
            schedule->sliced[round][i] = _mm_cmpeq_epi8(schedule->plain[round] & bit, bit);
        }
}

/* A count of 1 is one block, in the first lane. */
INLINE void permute_vectors(vec *x, int count, const struct schedule *schedule,
                            enum direction direction) {
    if (count == 1) {
        x[0] = every_lane(permute_block(first_lane(x[0]), schedule->plain, direction == DECRYPT));
        return;
    }
    transpose((plane *)x);
    run_rounds((plane *)x, schedule->sliced, direction == DECRYPT);
    transpose((plane *)x);
}

#include "batches.h"
