#include "field.h"
#include "operations.h"

INLINE void multiply_stored(u8 *out, const u8 *a, const u8 *b, int count) {
    element left[LARGEST_BATCH], right[LARGEST_BATCH];
    UNROLLED
    for (int i = 0; i < count; i++) {
        left[i] = load_element(a + i * ELEMENT_BYTES);
        right[i] = load_element(b + i * ELEMENT_BYTES);
    }
    multiply_batch(left, left, right, count);
    UNROLLED
    for (int i = 0; i < count; i++) store_element(out + i * ELEMENT_BYTES, left[i]);
}

int crypto_field_mul(u8 *out, const u8 *a, const u8 *b, cpb_length count) {
    size_t at = 0;
    NOT_UNROLLED
    for (; count >= CPB_BATCH; count -= CPB_BATCH, at += CPB_BATCH * ELEMENT_BYTES)
        multiply_stored(out + at, a + at, b + at, CPB_BATCH);
    NOT_UNROLLED
    for (; count; count--, at += ELEMENT_BYTES) multiply_stored(out + at, a + at, b + at, 1);
    return 0;
}
