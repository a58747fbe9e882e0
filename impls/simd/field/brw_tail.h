/* BRW of any number of blocks up to 31, and its key. Include it after a field layer that has
 * `summand`, `multiply_to_summand`, `add_summands`, `reduce` and `square`: a summand is a product
 * that is reduced at once in the thesis's code, and as late as possible in ours.
 *
 * For l = 16 a + 8 b + 4 c + r the recursion unfolds into a sum of one product for each bit a, b, c
 * that is set, and BRW of the last r blocks. So there is no loop and no stack. */
#pragma once

#include "hash_blocks.h"

enum { SUPERBLOCK_BYTES = SUPERBLOCK_BLOCKS * ELEMENT_BYTES };

struct brw_key {
    element t[5]; /* t, t^2, t^4, t^8, t^16 */
};

INLINE void expand_brw_key(struct brw_key *key, const u8 *t, size_t longest) {
    element power = key->t[0] = load_element(t);
    for (int i = 1; i < 5 && longest > (((size_t)1 << i) - 1) * ELEMENT_BYTES; i++)
        key->t[i] = power = square(power);
}

/* Blocks count from 1, as in the formulas. */
INLINE element block_at(const u8 *in, int j) { return load_element(in + (j - 1) * ELEMENT_BYTES); }

/* BRW of 3, 7 or 15 blocks, less the last block, which is only added. */
INLINE summand products_of_3(const u8 *in, const element t[5]) {
    return multiply_to_summand(add(t[0], block_at(in, 1)), add(t[1], block_at(in, 2)));
}

/* BRW(m_1 .. m_(k-1)) (t^k + m_k), from the products among the first k - 1 blocks. */
INLINE summand close_group(summand products, const u8 *in, int k, element t_k, element m_k) {
    return multiply_to_summand(add(reduce(products), block_at(in, k - 1)), add(t_k, m_k));
}

INLINE summand products_of_7(const u8 *in, const element t[5]) {
    summand first = products_of_3(in, t), second = products_of_3(in + 4 * ELEMENT_BYTES, t);
    return add_summands(second, close_group(first, in, 4, t[2], block_at(in, 4)));
}

INLINE summand products_of_15(const u8 *in, const element t[5]) {
    summand first = products_of_7(in, t), second = products_of_7(in + 8 * ELEMENT_BYTES, t);
    return add_summands(second, close_group(first, in, 8, t[3], block_at(in, 8)));
}

/* reduce(sum) + BRW of 1 to SUPERBLOCK_BYTES bytes, a partial last block being filled with zeros.
 * `sum_is_zero` saves a reduction when there is a single block. */
INLINE element brw_tail(summand sum, int sum_is_zero, const u8 *in, size_t length,
                        const element t[5]) {
    size_t before_last = (length - 1) / ELEMENT_BYTES, blocks = before_last + 1;
    element last =
        load_padded(in + before_last * ELEMENT_BYTES, length - before_last * ELEMENT_BYTES);
    if (blocks == 1 && sum_is_zero) return last;
    UNROLLED
    for (int lg_k = 4; lg_k >= 2; lg_k--) {
        size_t k = (size_t)1 << lg_k;
        if (blocks < k) continue;
        summand products = k == 16  ? products_of_15(in, t)
                           : k == 8 ? products_of_7(in, t)
                                    : products_of_3(in, t);
        element m_k = blocks == k ? last : block_at(in, k);
        sum = add_summands(sum, close_group(products, in, k, t[lg_k], m_k));
        in += k * ELEMENT_BYTES;
        blocks -= k;
    }
    if (blocks == 2) sum = add_summands(sum, multiply_to_summand(block_at(in, 1), t[0]));
    if (blocks == 3) sum = add_summands(sum, products_of_3(in, t));
    return blocks ? add(reduce(sum), last) : reduce(sum);
}
