/* BRW as the thesis evaluates it: a whole superblock in batches, a partial one product by product.
 */
#pragma once

#include "field.h"
#include "schedules.h"
#include "simd/field/brw_tail.h"

/* With k the largest power of two that divides j,
 *     P_j = (t^k + m_j)(m_(j-1) + t)                              for k = 2,
 *     P_j = (t^k + m_j)(m_(j-1) + P_(j-2) + ... + P_(j-k/2))      for k > 2. */
INLINE element factor_before(int j, element *P, const u8 *in, const element t[5]) {
    int k = j & -j;
    element sum = add(block_at(in, j - 1), k == 2 ? t[0] : P[j - 2]);
    if (k > 4) sum = add(sum, P[j - 4]);
    if (k > 8) sum = add(sum, P[j - 8]);
    return sum;
}

INLINE void run_batch(element *P, const int *batch, int count, const u8 *in, const element t[5]) {
    element left[LARGEST_BATCH], right[LARGEST_BATCH];
    UNROLLED
    for (int i = 0; i < count; i++) {
        left[i] = add(t[__builtin_ctz(batch[i])], block_at(in, batch[i]));
        right[i] = factor_before(batch[i], P, in, t);
    }
    multiply_batch(left, left, right, count);
    UNROLLED
    for (int i = 0; i < count; i++) P[batch[i]] = left[i];
}

NOT_INLINE element brw_superblock(const u8 *in, const element t[5]) {
    element P[SUPERBLOCK_BLOCKS];
#define RUN_BATCH(...)                                                                             \
    run_batch(P, (const int[]){__VA_ARGS__}, sizeof (int[]){__VA_ARGS__} / sizeof(int), in, t);
    JOIN(SCHEDULE_, CPB_BATCH)(RUN_BATCH);
    return add(add(add(P[16], P[24]), add(P[28], P[30])), block_at(in, 31));
}

NOT_INLINE element brw_partial(const u8 *in, size_t length, const element t[5]) {
    return length ? brw_tail((summand){0}, 1, in, length, t) : (element){0};
}

/* BRW of the first superblock of `in`, or of as much as there is. */
INLINE element brw(const u8 *in, size_t length, const struct brw_key *key) {
    return length >= SUPERBLOCK_BYTES ? brw_superblock(in, key->t)
                                      : brw_partial(in, length, key->t);
}
