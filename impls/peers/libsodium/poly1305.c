#include <sodium/crypto_onetimeauth_poly1305.h>

#include "common.h"
#include "operations.h"
#include "start.h"

int crypto_onetimeauth(u8 *tag, const u8 *in, cpb_length inlen, const u8 *key) {
    return crypto_onetimeauth_poly1305(tag, in, inlen, key);
}
