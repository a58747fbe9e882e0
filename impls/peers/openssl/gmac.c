/* CRYPTO_gcm128 from modes.h runs the same GHASH as EVP, without EVP's parameter parsing on every
 * message. It takes the block cipher as a callback, and EVP is the only public way to AES-NI. */
#include <openssl/evp.h>
#include <openssl/modes.h>

#include "peers/auth.h"

static EVP_CIPHER_CTX *aes;
static GCM128_CONTEXT *gcm;

static void encrypt_block(const u8 in[16], u8 out[16], const void *context) {
    EVP_Cipher((EVP_CIPHER_CTX *)context, out, in, 16);
}

static int set_key(const u8 *key) {
    const EVP_CIPHER *cipher = aes ? NULL : EVP_aes_128_ecb();
    if (!aes && !(aes = EVP_CIPHER_CTX_new())) return -1;
    if (!EVP_EncryptInit_ex(aes, cipher, NULL, key, NULL)) return -1;
    if (!gcm) return (gcm = CRYPTO_gcm128_new(aes, encrypt_block)) ? 0 : -1;
    CRYPTO_gcm128_init(gcm, aes, encrypt_block);
    return 0;
}

static int authenticate(u8 *tag, const u8 *in, size_t length) {
    static const u8 nonce[12];
    CRYPTO_gcm128_setiv(gcm, nonce, sizeof nonce);
    if (CRYPTO_gcm128_aad(gcm, in, length)) return -1;
    CRYPTO_gcm128_tag(gcm, tag, CRYPTO_BYTES);
    return 0;
}
