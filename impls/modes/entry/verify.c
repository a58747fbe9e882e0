/* The verify calls of crypto_auth and crypto_onetimeauth, from the calls that make the tag. */
#include "api.h"
#include "common.h"
#include "operations.h"

INLINE int verify_with(cpb_digest_call *auth, const u8 *tag, const u8 *in, cpb_length inlen,
                       const u8 *key) {
    u8 expected[CRYPTO_BYTES];
    return auth(expected, in, inlen, key) ? -1 : compare_secrets(expected, tag, CRYPTO_BYTES);
}

int CRYPTO_NAMESPACE(verify)(const u8 *tag, const u8 *in, cpb_length inlen, const u8 *key) {
    return verify_with(CRYPTO_NAMESPACETOP, tag, in, inlen, key);
}

#ifndef CPB_NO_STATE
int CRYPTO_NAMESPACE(verify_afternm)(const u8 *tag, const u8 *in, cpb_length inlen,
                                     const u8 *state) {
    return verify_with(CRYPTO_NAMESPACE(afternm), tag, in, inlen, state);
}
#endif
