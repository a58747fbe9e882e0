#include "blockwise.h"
#include "salsa20_core.h"

void salsa20_xor(u8 *out, const u8 *in, size_t length, const u8 key[32], u64 counter, u64 nonce) {
    xor_blockwise(salsa20_core, 8, out, in, length, key, counter, nonce);
}
