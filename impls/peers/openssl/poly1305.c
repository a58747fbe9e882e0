/* A Poly1305 key serves one message, so there is no keyed call. */
#include <openssl/evp.h>

#include "common.h"
#include "operations.h"

int crypto_onetimeauth(u8 *tag, const u8 *in, cpb_length inlen, const u8 *key) {
    static EVP_MAC_CTX *context;
    size_t written;
    if (!context) {
        EVP_MAC *mac = EVP_MAC_fetch(NULL, "POLY1305", NULL);
        if (!mac || !(context = EVP_MAC_CTX_new(mac))) return -1;
    }
    int is_done = EVP_MAC_init(context, key, 32, NULL) && EVP_MAC_update(context, in, inlen) &&
                  EVP_MAC_final(context, tag, &written, 16);
    return is_done ? 0 : -1;
}
