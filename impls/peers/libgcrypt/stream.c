#include "peers/stream.h"
#include "cipher.h"

static int cipher_xor(u8 *out, const u8 *in, size_t length, const u8 *nonce) {
    int is_counter = (int)MODE == GCRY_CIPHER_MODE_CTR;
    return (is_counter ? gcry_cipher_setctr : gcry_cipher_setiv)(handle, nonce,
                                                                 CRYPTO_NONCEBYTES) ||
           gcry_cipher_encrypt(handle, out, length, in, length);
}
