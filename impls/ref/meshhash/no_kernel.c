/* The reference takes every word through the general path. */
#include "steps.h"

size_t meshhash_blocks(struct meshhash *h, const u8 *in, u8 *out, size_t blocks) {
    return (void)h, (void)in, (void)out, (void)blocks, 0;
}
