/* The EVP cipher that the primitive's parameters name. It is fetched once. */
#pragma once

#include <limits.h>
#include <openssl/evp.h>

#include "common.h"

#if defined(CPB_ROUNDS)
#define CIPHER EVP_chacha20
#elif defined(CPB_BLOCK_BYTES)
#define CIPHER JOIN(JOIN(EVP_aes_, CPB_KEY_BITS), _xts)
#elif defined(CPB_MODE_GCM)
#define CIPHER EVP_aes_128_gcm
#elif defined(CPB_MODE_OCB)
#define CIPHER EVP_aes_128_ocb
#else
#define CIPHER JOIN(JOIN(EVP_aes_, CPB_KEY_BITS), _ctr)
#endif

static int key_context(EVP_CIPHER_CTX **context, const u8 *key, int encrypts) {
    const EVP_CIPHER *cipher = *context ? NULL : CIPHER();
    if (!*context && !(*context = EVP_CIPHER_CTX_new())) return -1;
    return EVP_CipherInit_ex(*context, cipher, NULL, key, NULL, encrypts) ? 0 : -1;
}
