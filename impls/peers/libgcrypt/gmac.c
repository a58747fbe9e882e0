/* Through the cipher interface, which gcry_mac only wraps. Setting the nonce resets the hash. */
#include "peers/auth.h"
#include "start.h"

static gcry_cipher_hd_t gcm;

static int set_key(const u8 *key) {
    if (!gcm && gcry_cipher_open(&gcm, GCRY_CIPHER_AES128, GCRY_CIPHER_MODE_GCM, 0)) return -1;
    return gcry_cipher_setkey(gcm, key, CRYPTO_KEYBYTES) ? -1 : 0;
}

static int authenticate(u8 *tag, const u8 *in, size_t length) {
    static const u8 nonce[12];
    return gcry_cipher_setiv(gcm, nonce, sizeof nonce) ||
           gcry_cipher_authenticate(gcm, in, length) || gcry_cipher_gettag(gcm, tag, CRYPTO_BYTES);
}
