#include "peers/stream.h"
#include "cipher.h"

static EVP_CIPHER_CTX *context;

static int set_key(const u8 *key) { return key_context(&context, key, 1); }

/* ChaCha20's 16-byte IV is the state's last row: a counter of 0, then the nonce. */
static int cipher_xor(u8 *out, const u8 *in, size_t length, const u8 *nonce) {
    u8 iv[16] = {0};
    int written;
    memcpy(iv + sizeof iv - CRYPTO_NONCEBYTES, nonce, CRYPTO_NONCEBYTES);
    return length > INT_MAX || !EVP_EncryptInit_ex(context, NULL, NULL, NULL, iv) ||
           !EVP_EncryptUpdate(context, out, &written, in, length);
}
