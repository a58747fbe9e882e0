#include "field.h"
#include "operations.h"

INLINE void multiply_stored(u8 *out, const u8 *a, const u8 *b, size_t stride) {
    store_elements(out, stride, multiply(load_elements(a, stride), load_elements(b, stride)));
}

int crypto_field_mul(u8 *out, const u8 *a, const u8 *b, cpb_length count) {
    size_t at = 0;
    for (; count >= LANES; count -= LANES, at += LANES * ELEMENT_BYTES)
        multiply_stored(out + at, a + at, b + at, ELEMENT_BYTES);
    if (count) multiply_stored(out + at, a + at, b + at, 0);
    return 0;
}
