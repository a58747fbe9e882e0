#include "peers/aead.h"
#include "cipher.h"

/* OCB must be told which call is a message's last. */
INLINE int mark_last(void) {
    return (int)MODE == GCRY_CIPHER_MODE_OCB && gcry_cipher_final(handle);
}

static int seal_message(u8 *out, const u8 *m, size_t length, const u8 *ad, size_t ad_length,
                        const u8 *nonce) {
    return start_message(nonce, ad, ad_length) || mark_last() ||
           gcry_cipher_encrypt(handle, out, length, m, length) ||
           gcry_cipher_gettag(handle, out + length, CRYPTO_ABYTES);
}

static int open_message(u8 *out, const u8 *c, size_t length, const u8 *ad, size_t ad_length,
                        const u8 *nonce) {
    return start_message(nonce, ad, ad_length) || mark_last() ||
           gcry_cipher_decrypt(handle, out, length, c, length) ||
           gcry_cipher_checktag(handle, c + length, CRYPTO_ABYTES);
}
