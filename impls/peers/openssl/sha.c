/* The low-level calls: in OpenSSL 3, SHA256() and EVP_Digest look the algorithm up each time. */
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

#include "modes/entry/pieces.h"
#include "operations.h"

#if CPB_SHA == 1
typedef SHA_CTX context;
#else
typedef JOIN(JOIN(SHA, CPB_SHA), _CTX) context;
#endif
#define SHA_CALL(step) JOIN(JOIN(SHA, CPB_SHA), step)

int crypto_hash(u8 *out, const u8 *in, cpb_length inlen) {
    context c;
    int is_fine = SHA_CALL(_Init)(&c);
    for (size_t piece; (piece = next_piece(inlen)); in += piece, inlen -= piece)
        is_fine &= SHA_CALL(_Update)(&c, in, piece);
    return is_fine && SHA_CALL(_Final)(out, &c) ? 0 : -1;
}
