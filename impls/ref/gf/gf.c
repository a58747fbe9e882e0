#include "field.h"
#include "operations.h"

int crypto_field_mul(u8 *out, const u8 *a, const u8 *b, cpb_length count) {
    for (size_t at = 0; at < count * ELEMENT_BYTES; at += ELEMENT_BYTES)
        store_element(out + at, multiply(load_element(a + at), load_element(b + at)));
    return 0;
}
