/* libsodium's calls have SUPERCOP's signatures already. */
#include <sodium/crypto_stream_chacha20.h>
#include <sodium/crypto_stream_salsa20.h>
#include <sodium/crypto_stream_xchacha20.h>

#include "api.h"
#include "common.h"
#include "operations.h"
#include "start.h"

#if CRYPTO_NONCEBYTES == 24
#define STREAM crypto_stream_xchacha20
#elif defined(CPB_ROUNDS)
#define STREAM crypto_stream_chacha20
#else
#define STREAM crypto_stream_salsa20
#endif

int crypto_stream(u8 *out, cpb_length outlen, const u8 *nonce, const u8 *key) {
    return STREAM(out, outlen, nonce, key);
}

int crypto_stream_xor(u8 *out, const u8 *in, cpb_length inlen, const u8 *nonce, const u8 *key) {
    return JOIN(STREAM, _xor)(out, in, inlen, nonce, key);
}
