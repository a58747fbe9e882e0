#include "peers/aead.h"
#include "directions.h"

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
    if (key_opening()) return -1;
    return process(opening, out, c, length, ad, ad_length, nonce, c + length);
}
