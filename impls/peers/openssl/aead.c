/* OCB picks its kernel for one direction when it is keyed, so decryption has a context of its own,
 * which is keyed on first use. */
#include "peers/aead.h"
#include "cipher.h"

static EVP_CIPHER_CTX *sealing, *opening;
static u8 current_key[CRYPTO_KEYBYTES];
static int opening_is_keyed;

static int set_key(const u8 *key) {
    memcpy(current_key, key, sizeof current_key);
    opening_is_keyed = 0;
    return key_context(&sealing, key, 1);
}

static int process(EVP_CIPHER_CTX *context, u8 *out, const u8 *in, size_t length, const u8 *ad,
                   size_t ad_length, const u8 *nonce, const u8 *tag) {
    int written = 0, last;
    return length > INT_MAX || ad_length > INT_MAX ||
           !EVP_CipherInit_ex(context, NULL, NULL, NULL, nonce, -1) ||
           (tag &&
            EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, CRYPTO_ABYTES, (u8 *)tag) <= 0) ||
           (ad_length && !EVP_CipherUpdate(context, NULL, &last, ad, ad_length)) ||
           (length && !EVP_CipherUpdate(context, out, &written, in, length)) ||
           EVP_CipherFinal_ex(context, out + written, &last) <= 0;
}

static int seal_message(u8 *out, const u8 *m, size_t length, const u8 *ad, size_t ad_length,
                        const u8 *nonce) {
    return process(sealing, out, m, length, ad, ad_length, nonce, NULL) ||
           EVP_CIPHER_CTX_ctrl(sealing, EVP_CTRL_AEAD_GET_TAG, CRYPTO_ABYTES, out + length) <= 0;
}

static int open_message(u8 *out, const u8 *c, size_t length, const u8 *ad, size_t ad_length,
                        const u8 *nonce) {
    if (!opening_is_keyed && key_context(&opening, current_key, 0)) return -1;
    opening_is_keyed = 1;
    return process(opening, out, c, length, ad, ad_length, nonce, c + length);
}
