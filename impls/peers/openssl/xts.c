#include "peers/xts.h"
#include "directions.h"

static int xts(u8 *out, const u8 *in, size_t length, const u8 tweak[16], enum direction direction) {
    int written;
    if (direction == DECRYPT && key_opening()) return -1;
    EVP_CIPHER_CTX *context = direction == DECRYPT ? opening : sealing;
    return !EVP_CipherInit_ex(context, NULL, NULL, NULL, tweak, -1) ||
           !EVP_CipherUpdate(context, out, &written, in, length);
}
