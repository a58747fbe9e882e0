/* Through the cipher interface, which gcry_mac only wraps. */
#include "cipher.h"
#include "peers/auth.h"

static int authenticate(u8 *tag, const u8 *in, size_t length) {
    static const u8 nonce[12];
    return start_message(nonce, in, length) || gcry_cipher_gettag(handle, tag, CRYPTO_BYTES);
}
